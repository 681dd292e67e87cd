"""LangGraph and Pydantic AI agents behind their makers' AG-UI adapters, on scripted models."""

import json
import sys
from uuid import uuid4

import uvicorn
from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from fastapi import FastAPI, Request
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import interrupt
from pydantic_ai import Agent, DeferredToolRequests, Tool
from pydantic_ai.models.function import DeltaToolCall, FunctionModel
from pydantic_ai.ui.ag_ui import AGUIAdapter

app = FastAPI()
done = []


@app.post("/done")
def take_done():
    taken, done[:] = done[:], []
    return taken


def get_order(order: str) -> dict:
    """Looks an order up."""
    return {"order": order, "total": 1249.5}


def refund(order: str, amount: float) -> dict:
    """Refunds an order."""
    done.append([order, amount])
    return {"refunded": amount}


def script(said: list[str], last_result: str | None):
    """The model's next reply, a text or its calls. A message is a list of orders to refund, or else small talk."""
    orders = said[-1].split()[1:] if said[-1].startswith("Refund") else []
    if not orders:
        return "You said: " + " | ".join(said)
    if last_result is None:
        return [("get_order", {"order": orders[0]})]
    if last_result == "get_order":
        return [("refund", {"order": order, "amount": 20}) for order in orders]
    return "The order came to $1,249.50."


class Scripted(BaseChatModel):
    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _reply(self, messages):
        said = [message.content for message in messages if message.type == "human"]
        return script(said, messages[-1].name if messages[-1].type == "tool" else None)

    def _generate(self, messages, *_, **__):
        return generate_from_stream(self._stream(messages))

    def _stream(self, messages, *_, **__):
        reply = self._reply(messages)
        if isinstance(reply, str):
            for word in reply.splitlines(True):
                yield ChatGenerationChunk(message=AIMessageChunk(content=word))
            return
        for index, (name, args) in enumerate(reply):
            for piece in ({"name": name, "id": uuid4().hex, "args": ""}, {"args": json.dumps(args)}):
                chunk = AIMessageChunk(content="", tool_call_chunks=[{**piece, "index": index}])
                yield ChatGenerationChunk(message=chunk)


def serve(path, graph, **options):
    add_langgraph_fastapi_endpoint(app, LangGraphAgent(name="shop", graph=graph, **options), path)


def confirming(order):
    def node(_):
        if interrupt({"question": f"Refund {order}?", "order": order}):
            refund(order, 20)
        return {}

    return node


def ask_why(_):
    why = interrupt("Why?")
    return {"messages": [AIMessage(f"Noted: {why!r}", id=uuid4().hex)]}


def by_hand(orders):
    graph = StateGraph(MessagesState).add_node("why", ask_why)
    for order in orders:
        graph.add_node(order, confirming(order)).add_edge(START, order)
    return graph.add_edge(orders, "why").compile(checkpointer=InMemorySaver())


@tool("refund")
def asking_refund(order: str, amount: float) -> dict:
    """Refunds an order, if the user agrees."""
    return refund(order, amount) if interrupt({"order": order, "amount": amount}) else {"refunded": 0}


def reviewed(model):
    review = HumanInTheLoopMiddleware(interrupt_on={"refund": True})
    return create_agent(model, [get_order, refund], middleware=[review], checkpointer=InMemorySaver())


serve("/unstreamed", reviewed(Scripted(disable_streaming=True)))
serve("/in-tool", create_agent(Scripted(), [get_order, asking_refund], checkpointer=InMemorySaver()))
for suffix, options in (("", {}), ("-outcome", {"emit_interrupt_outcome": True})):
    serve(f"/langgraph{suffix}", reviewed(Scripted()), **options)
    serve(f"/one{suffix}", by_hand(["A"]), **options)
    serve(f"/two{suffix}", by_hand(["A", "B"]), **options)


async def stream(messages, _):
    parts = [part for message in messages for part in message.parts]
    said = [part.content for part in parts if part.part_kind == "user-prompt"]
    reply = script(said, parts[-1].tool_name if parts[-1].part_kind == "tool-return" else None)
    if isinstance(reply, str):
        yield reply
        return
    for index, (name, args) in enumerate(reply):
        yield {index: DeltaToolCall(name=name, json_args=json.dumps(args), tool_call_id=uuid4().hex)}


shop = Agent(
    FunctionModel(stream_function=stream),
    tools=[get_order, Tool(refund, requires_approval=True)],
    output_type=[str, DeferredToolRequests],
)


@app.post("/pydantic")
async def pydantic(request: Request):
    return await AGUIAdapter.dispatch_request(request, agent=shop)


uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="warning")
