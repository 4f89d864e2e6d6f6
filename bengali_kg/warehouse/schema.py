"""What the declaration of a table is made of. Arrow is imported on demand, since `sql` starts sooner without it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import pyarrow as pa

TEXT, INTEGER, REAL, BOOLEAN, TIME, JSON = "VARCHAR", "BIGINT", "DOUBLE", "BOOLEAN", "TIMESTAMP", "JSON"
TEXTS, INTEGERS, REALS = f"{TEXT}[]", f"{INTEGER}[]", f"{REAL}[]"


class Column(NamedTuple):
    name: str
    kind: str
    description: str
    nullable: bool = False

    def or_null(self) -> Column:
        return self._replace(nullable=True)


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: tuple[Column, ...]
    key: tuple[str, ...]

    @cached_property
    def schema(self) -> pa.Schema:
        import pyarrow as pa

        types = {TEXT: pa.string(), INTEGER: pa.int64(), REAL: pa.float64(), BOOLEAN: pa.bool_(), JSON: pa.json_()}
        types[TIME] = pa.timestamp("us")
        types |= {f"{kind}[]": pa.list_(item) for kind, item in types.items()}
        return pa.schema(pa.field(column.name, types[column.kind], column.nullable) for column in self.columns)

    def conform(self, rows: pa.Table) -> pa.Table:
        """`rows` in this schema. A missing or surplus column, a null or a value that does not fit is an error."""
        if sorted(rows.column_names) != sorted(self.schema.names):
            raise ValueError(f"{self.name} needs the columns {self.schema.names}, and got {rows.column_names}")
        return rows.select(self.schema.names).cast(self.schema).combine_chunks()


def table(name: str, description: str, key: list[Column], *others: Column) -> Table:
    return Table(name, description, (*key, *others), tuple(column.name for column in key))
