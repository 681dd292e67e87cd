// o200k_base, the tokenizer of OpenAI's current models.
export { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
