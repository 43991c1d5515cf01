"""Writes pydantic.jsonl: the schema of each of pydantic's string types, with samples that it accepts and refuses.

pip install 'pydantic[email]==2.14.4' && python pydantic_types.py > pydantic.jsonl
"""

import datetime
import decimal
import fractions
import ipaddress
import json
import pathlib
import re
import uuid
import zoneinfo
from typing import Annotated

import pydantic as p

UUID = "123e4567-e89b-{}2d3-a456-426614174000"

# Each row is a type, then the values to try. The first is valid.
ROWS = {
    "datetime": (datetime.datetime, "2024-02-29T09:30:00Z", "2024-02-29T09:30:00.123456", "soon"),
    "AwareDatetime": (p.AwareDatetime, "2024-02-29T09:30:00+08:00", "soon"),
    "NaiveDatetime": (p.NaiveDatetime, "2024-02-29T09:30:00", "soon"),
    "date": (datetime.date, "2024-02-29", "2023-02-29"),
    "time": (datetime.time, "09:30:00", "09:30:00.5+01:00", "25:00:00"),
    "timedelta": (datetime.timedelta, "P1Y35DT1H30S", "-PT0.5S", "PT0S", "P"),
    "Decimal": (decimal.Decimal, "-1.50"),
    "condecimal": (p.condecimal(max_digits=5, decimal_places=2), "123.45"),
    "Fraction": (fractions.Fraction, "1/3"),
    "complex": (complex, "1+2j"),
    "UUID": (uuid.UUID, UUID.format(4), "123"),
    **{f"UUID{n}": (getattr(p, f"UUID{n}"), UUID.format(n)) for n in (1, 3, 4, 5, 6, 7, 8)},
    "EmailStr": (p.EmailStr, "a.b@example.com", "用户@例子.中国", "josé@example.com", "a", "a..b@example.com"),
    "NameEmail": (p.NameEmail, "A <a@example.com>"),
    "AnyUrl": (p.AnyUrl, "urn:isbn:1", "example"),
    "HttpUrl": (p.HttpUrl, "https://例子.中国/汇?a=b c", "example"),
    "FileUrl": (p.FileUrl, "file:///a"),
    "PostgresDsn": (p.PostgresDsn, "postgres://a:1,b:2/c"),
    "RedisDsn": (p.RedisDsn, "redis://a:1/0"),
    "IPv4Address": (ipaddress.IPv4Address, "127.0.0.1", "::1"),
    "IPv6Address": (ipaddress.IPv6Address, "::1", "127.0.0.1"),
    "IPv4Network": (ipaddress.IPv4Network, "127.0.0.0/8"),
    "IPv6Network": (ipaddress.IPv6Network, "2001:db8::/32"),
    "IPv4Interface": (ipaddress.IPv4Interface, "127.0.0.1/8"),
    "IPv6Interface": (ipaddress.IPv6Interface, "::1/64"),
    "IPvAnyAddress": (p.IPvAnyAddress, "::1"),
    "IPvAnyNetwork": (p.IPvAnyNetwork, "127.0.0.0/8"),
    "IPvAnyInterface": (p.IPvAnyInterface, "::1/64"),
    "Path": (pathlib.Path, "a/b"),
    "FilePath": (p.FilePath, "pydantic_types.py"),
    "DirectoryPath": (p.DirectoryPath, "."),
    "bytes": (bytes, "hi"),
    "Base64Str": (p.Base64Str, "aGk="),
    "Base64UrlBytes": (p.Base64UrlBytes, "aGk_"),
    "SecretStr": (p.SecretStr, "hi"),
    "ByteSize": (p.ByteSize, "1.5 MiB", "much"),
    "ZoneInfo": (zoneinfo.ZoneInfo, "UTC"),
    "Pattern": (re.Pattern, r"(?P<x>a)(?!b)(?P=x)", "("),
    "a Rust pattern": (Annotated[str, p.Field(pattern=r"^\p{Han}+\s\d$")], "汇率\u30001", "rate 1"),
    "a Python pattern": (Annotated[str, p.Field(pattern=re.compile(r"(?i)\A(?!x)(?P<c>\w)\-(?P=c)\Z"))], "a-A", "X-X", "a-b"),
    "a dict's keys": (dict[Annotated[str, p.Field(pattern=re.compile(r"^(?!_)"))], int], {"a": 1}, {"a": "b"}),
}

for name, (hint, *values) in ROWS.items():
    model = p.create_model("M", a=(hint, ...))
    valid, invalid, written = [], [], []
    for value in values:
        try:
            written.append(model.model_validate_json(json.dumps({"a": value})).model_dump(mode="json")["a"])
            valid.append(value)
        except p.ValidationError:
            invalid.append(value)
    assert values[0] in valid, name
    schema, output_schema = model.model_json_schema(), model.model_json_schema(mode="serialization")
    if output_schema == schema:
        valid += [value for value in written if value not in valid]
    else:
        print(json.dumps({"name": f"{name} as output", "schema": output_schema, "valid": written}, ensure_ascii=False))
    print(json.dumps({"name": name, "schema": schema, "valid": valid, "invalid": invalid}, ensure_ascii=False))
