"""A warehouse, as Python programs see it. Heavy libraries are imported by the method that needs them."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from bengali_kg.base.errors import UserError
from bengali_kg.base.files import absolute

if TYPE_CHECKING:
    import duckdb
    import pandas as pd

    from bengali_kg.embedding.model import Model
    from bengali_kg.evaluation.outside import Scorer
    from bengali_kg.warehouse.store import Store

ENVIRONMENT_VARIABLE = "BENGALI_KG_WAREHOUSE"


class Warehouse:
    """The results in `path`; by default those in `$BENGALI_KG_WAREHOUSE`, or else in `./warehouse`."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = absolute(path or os.environ.get(ENVIRONMENT_VARIABLE) or "warehouse")
        if self.path.exists() and not self.path.is_dir():
            raise UserError(f"{self.path} is a file. A warehouse is a folder, such as the one that holds it.")

    def __repr__(self) -> str:
        return f"Warehouse({str(self.path)!r})"

    def sql(self, query: str, parameters: Sequence[object] | Mapping[str, object] | None = None) -> "pd.DataFrame":
        """The result of `query`, with `parameters` in the place of each `?` or `$name`."""
        import duckdb

        from bengali_kg.warehouse.interruption import interruptible

        with self.connect() as connection:
            try:
                return interruptible(connection, lambda: connection.execute(query, parameters).df())
            except duckdb.Error as error:
                raise UserError(str(error)) from error

    def connect(self) -> "duckdb.DuckDBPyConnection":
        """An in-memory DuckDB connection with views over the results as they are now."""
        from bengali_kg.warehouse.views import connect

        return connect(self.store(), comments=True)

    def model(
        self, name: str, *, fold: int = 1, recipe: str = "tuned", engine: str = "torch", protocol: str = "paper"
    ) -> "Model":
        """The model that was trained for one fold of the current data."""
        from bengali_kg.embedding.model import Model

        store = self.store()
        current = store.current()
        if found := current.all("model", protocol=protocol, model=name, fold=fold, recipe=recipe, engine=engine):
            return Model.load(store.folder(found[0]))
        trained = sorted({"{model} ({recipe})".format_map(model.labels) for model in current.all("model")})
        raise UserError(
            f"{self.path} has no current embedding model {name} ({recipe}) from {engine} for fold {fold} of "
            f"{protocol}. Folds run from 1 to 3, and it has: {', '.join(trained) or 'none'}. "
            "`bengali-kg run` trains them."
        )

    def suggest(self, words: "str | Iterable[str | Mapping[str, object]] | pd.DataFrame") -> "pd.DataFrame":
        """Places for each word, as `suggest --file` gives them. A record or a row may also have `pos` and `gloss`."""
        import pandas as pd

        from bengali_kg.lexicons.asked import asked_of
        from bengali_kg.pipeline.placing import place

        items: Any = [words] if isinstance(words, str) else words
        if isinstance(items, pd.DataFrame):
            items = items.rename(columns=lambda name: str(name).lower()).to_dict("records")
        return place(self.store(), asked_of(items)).drop_columns("pos").to_pandas()

    def evaluate(self, scorer: "Scorer", name: str | None = None) -> "pd.DataFrame":
        """Train and rank a model of your own on each fold. Its rows of `evaluation_summary` are kept, and returned."""
        from bengali_kg.pipeline.evaluating import evaluate

        evaluate(self.store().root, scorer, name := name or str(getattr(scorer, "__name__", "")))
        return self.sql("FROM evaluation_summary WHERE model = ? ORDER BY protocol DESC", [name])

    def store(self) -> "Store":
        """The artifacts, for a warehouse that has some."""
        from bengali_kg.warehouse.catalogue import follow_move
        from bengali_kg.warehouse.store import Store

        if not (store := Store(self.path)).manifest.exists():
            raise UserError(
                f"Nothing is built in {self.path}. Use `bengali-kg run` or `propose`, or name another --warehouse."
            )
        follow_move(store, lambda warning: print(warning, file=sys.stderr))
        return store
