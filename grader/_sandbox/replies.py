"""What a student's process may say. It can write any bytes it likes, so nothing else is believed."""

import builtins
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from .child.values import decode
from .results import Cause, Value

MediaType = Annotated[str, Field(pattern=r"^(text/(plain|html|markdown|latex)|image/(png|jpeg|gif|svg\+xml))$")]


class Stream(BaseModel):
    output_type: Literal["stream"]
    name: Literal["stdout", "stderr"]
    text: str


class Display(BaseModel):
    output_type: Literal["display_data", "execute_result"]
    data: dict[MediaType, str]


class Error(BaseModel):
    output_type: Literal["error"] = "error"
    ename: str = Field(max_length=200)
    evalue: str = Field(max_length=4_000)
    traceback: list[Annotated[str, Field(max_length=8_000)]] = Field(max_length=1)


class Reply(BaseModel):
    id: int
    cause: Cause = ""
    line: int | None = Field(None, ge=1, le=9_999)


class CellReply(Reply):
    outputs: list[Annotated[Stream | Display, Field(discriminator="output_type")]] = Field(fail_fast=True)
    error: Error | None
    truncated: bool

    def notebook_outputs(self, count: int, brief: bool) -> list[dict[str, Any]]:
        """In nbformat's shape. Even a brief answer keeps the result, since partial credit is read from it."""
        outputs = [output.model_dump() for output in self.outputs]
        if brief:
            results = [o["data"].get("text/plain", "") for o in outputs if o["output_type"] == "execute_result"]
            outputs = [{"output_type": "execute_result", "data": {"text/plain": text[:1000]}} for text in results[-1:]]
        for output in outputs:
            if "data" in output:
                output["metadata"] = {}
            if output["output_type"] == "execute_result":
                output["execution_count"] = count
        return outputs


class ValueReply(Reply):
    status: Literal["ok", "missing", "unsupported", "error"]
    value: Any = None
    error: str = Field("", max_length=200)

    def as_value(self, saw_hidden_input: bool) -> Value:
        if self.status == "ok":
            return Value("ok", decode(self.value), cause=self.cause)
        if self.status != "error":
            return Value(self.status, error="" if saw_hidden_input else self.error, cause=self.cause)
        # A name of the student's choosing could spell out a hidden input.
        kind = getattr(builtins, self.error, None)
        known = isinstance(kind, type) and issubclass(kind, BaseException)
        return Value("error", error=self.error if known else "Exception", line=self.line, cause=self.cause)
