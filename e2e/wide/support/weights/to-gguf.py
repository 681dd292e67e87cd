"""Usage: to-gguf.py FOLDER FILE. Writes a SmolLM's published safetensors as one GGUF file.

Ollama runs SmolLM3 but cannot import it, and llama.cpp's own converter needs PyTorch.
"""

import json
import sys
from pathlib import Path

import gguf
from gguf.utility import SafetensorsLocal

folder, target = map(Path, sys.argv[1:])
config = json.loads((folder / "config.json").read_text())
tokenizer = json.loads((folder / "tokenizer.json").read_text())
heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}

architecture = config["model_type"]
writer = gguf.GGUFWriter(target, architecture)
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads["attn_q"])
writer.add_head_count_kv(heads["attn_k"])
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

words = {word: (index, gguf.TokenType.NORMAL) for word, index in tokenizer["model"]["vocab"].items()}
for added in tokenizer["added_tokens"]:
    words[added["content"]] = (added["id"], gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED)
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre({"smollm3": "smaug-bpe", "llama": "smollm"}[architecture])
writer.add_token_list(sorted(words, key=words.get))
writer.add_token_types([kind for _, kind in sorted(words.values())])
writer.add_add_bos_token(False)
gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[architecture.upper()], config["num_hidden_layers"])
bf16 = gguf.GGMLQuantizationType.BF16
for part in sorted(folder.glob("*.safetensors")):
    with SafetensorsLocal(part) as tensors:
        for published, tensor in tensors.items():
            name = names.get_name(published, try_suffixes=(".weight",))
            data = tensor.mmap_bytes()
            if len(tensor.shape) == 1:
                writer.add_tensor(name, gguf.dequantize(data, bf16))
                continue
            rows = data.reshape(tensor.shape[0], -1)
            # Transformers rotates the two halves of a head against each other, and GGML each pair of neighbours.
            if count := heads.get(name.split(".")[-2]):
                rows = rows.reshape(count, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)
            writer.add_tensor(name, rows, raw_dtype=bf16)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
