"""Reads a function's type hints as schemas, and holds params and results to them."""

import inspect
import math
from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config
from pydantic.fields import FieldInfo
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import to_json
from typing_extensions import TypedDict, get_type_hints

from ._errors import Refusal

MAX_FAULTS = 10
_ANY_TYPE = ["object", "array", "string", "number", "boolean", "null"]
_NOT_IN_JSON = {"is_instance_of", "dataclass_exact_type"} | {
    f"{kind}_type"
    for kind in ("date", "datetime", "time", "time_delta", "tuple", "set", "frozen_set", "bytes")
}


class _Schema(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False  # it would only repeat the name, in every prompt that shows the skill

    def encode_default(self, dft: Any) -> Any:
        encoded = super().encode_default(dft)
        # A set's order differs between processes, and a version's bytes may not.
        return sorted(encoded, key=repr) if isinstance(dft, set | frozenset) else encoded


class Hints:
    def __init__(self, function: Callable[..., Any]) -> None:
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError(f"{function.__name__} yields, but a skill has one result: return it")
        hints = get_type_hints(function, include_extras=True)
        fields = {}
        for name, parameter in inspect.signature(function).parameters.items():
            if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
                raise TypeError(f"{function.__name__} takes {parameter}: make it a plain, named parameter")
            if name not in hints:
                raise TypeError(f"{function.__name__} has no type hint for {name}: write, say, {name}: str")
            fields[name] = _field(hints[name], parameter.default)
        # Unlike a model, a TypedDict reserves no names, such as json or schema.
        params = TypedDict("params", fields)  # type: ignore[misc]
        self._params: TypeAdapter[Any] = TypeAdapter(with_config(ConfigDict(extra="forbid"))(params))
        self._result: TypeAdapter[Any] = TypeAdapter(hints.get("return", Any))

    def input_schema(self) -> dict[str, Any]:
        schema = self._params.json_schema(schema_generator=_Schema)
        schema.pop("title", None)
        return schema

    def output_schema(self) -> dict[str, Any]:
        schema = self._result.json_schema(mode="serialization", schema_generator=_Schema)
        if schema and "type" not in schema:
            # The hub takes a root with no type for an object, which a union need not be.
            target = schema.get("$defs", {}).get(schema.get("$ref", "").rpartition("/")[2], {})
            schema["type"] = target.get("type", _ANY_TYPE)
        return schema

    def arguments(self, params: Any) -> dict[str, Any]:
        """Check params as the schema would: strictly, so that "1" is no number."""
        try:
            checked: dict[str, Any] = self._validate(to_json(_whole(params)))
        except ValidationError as misfit:
            faults = misfit.errors(include_url=False, include_input=False)[:MAX_FAULTS]
            places = ("".join(f"/{part}" for part in fault["loc"]) for fault in faults)
            texts = (f"/params{at:.200}: {f['msg']:.300}" for at, f in zip(places, faults, strict=True))
            raise Refusal("INVALID_PARAM", "; ".join(texts)) from None
        return checked

    def result(self, returned: Any) -> Any:
        checked = self._result.validate_python(returned, by_name=True)
        return self._result.dump_python(checked, mode="json", by_alias=True)

    def _validate(self, params: bytes) -> Any:
        try:
            return self._params.validate_json(params, strict=True)
        except ValidationError as misfit:
            # Behind a "before" validator, strict pydantic forgets that it reads JSON, and asks for
            # objects that JSON cannot hold. If that is its only complaint, it may convert them.
            faults = misfit.errors()
            if all(f["type"] in _NOT_IN_JSON and isinstance(f["input"], str | list | dict) for f in faults):
                return self._params.validate_json(params)
            raise


def _field(hint: Any, default: Any) -> Any:
    if get_origin(hint) is Annotated:
        base, *notes = get_args(hint)
        hint = Annotated[(base, *(Field(description=it) if isinstance(it, str) else it for it in notes))]
    if default is inspect.Parameter.empty:
        return hint
    return Annotated[hint, default if isinstance(default, FieldInfo) else Field(default=default)]


def _whole(value: Any) -> Any:
    """JSON Schema, and so the hub, takes 2.0 for an integer. Strict pydantic does not."""
    if isinstance(value, dict):
        return {key: _whole(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_whole(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        raise Refusal("INVALID_PARAM", f"/params: {value} is not a finite number")
    return int(value) if isinstance(value, float) and value.is_integer() else value
