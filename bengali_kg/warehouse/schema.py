"""What the declaration of a table is made of."""

from dataclasses import dataclass

import pyarrow as pa

TEXT, INTEGER, REAL, BOOLEAN, TIME = pa.string(), pa.int64(), pa.float64(), pa.bool_(), pa.timestamp("us")
TEXTS, INTEGERS, REALS, JSON = pa.list_(TEXT), pa.list_(INTEGER), pa.list_(REAL), pa.json_()
_SQL_TYPES = {
    **{TEXT: "VARCHAR", INTEGER: "BIGINT", REAL: "DOUBLE", BOOLEAN: "BOOLEAN", TIME: "TIMESTAMP"},
    **{TEXTS: "VARCHAR[]", INTEGERS: "BIGINT[]", REALS: "DOUBLE[]", JSON: "JSON"},
}


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    schema: pa.Schema
    key: tuple[str, ...]

    @property
    def sql_types(self) -> dict[str, str]:
        return {field.name: _SQL_TYPES[field.type] for field in self.schema}

    def conform(self, rows: pa.Table) -> pa.Table:
        """`rows` in this schema. A missing or surplus column, a null or a value that does not fit is an error."""
        if sorted(rows.column_names) != sorted(self.schema.names):
            raise ValueError(f"{self.name} needs the columns {self.schema.names}, and got {rows.column_names}")
        return rows.select(self.schema.names).cast(self.schema).combine_chunks()


def column(name: str, kind: pa.DataType, description: str, nullable: bool = False) -> pa.Field:
    return pa.field(name, kind, nullable, {"description": description})


def table(name: str, description: str, key: list[pa.Field], *others: pa.Field) -> Table:
    return Table(name, description, pa.schema([*key, *others]), tuple(field.name for field in key))


def describe(field: pa.Field) -> str:
    return str(field.metadata[b"description"].decode())
