"""Gathering what the report shows, and filling in its template."""

import base64
import io
from itertools import batched, groupby
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

import duckdb

from bengali_kg.base.files import checksum
from bengali_kg.evaluation import paper
from bengali_kg.evaluation.folds import PAPER_PROTOCOL
from bengali_kg.evaluation.leak_free import LEAK_FREE
from bengali_kg.evaluation.new_words import NEW_WORDS
from bengali_kg.report import REPORT, summary
from bengali_kg.report.charts import calibration_chart, fold_losses, loss_chart
from bengali_kg.report.lessons import lessons
from bengali_kg.report.methods import dicts, is_baseline, method_name, results_of
from bengali_kg.report.neighbourhood import neighbourhood
from bengali_kg.review.synsets import Wordnet
from bengali_kg.warehouse.artifacts import Artifact
from bengali_kg.warehouse.decisions import COMMON_AND_CONFIDENT
from bengali_kg.warehouse.history import Record
from bengali_kg.wordnet.sample import SAMPLE_NOTICE
from bengali_kg.wordnet.sources import is_url
from bengali_kg.wordnet.wording import reads

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TEMPLATES = Path(__file__).with_name("templates")
FONTS = sorted(Path(__file__).with_name("font").glob("*.woff2"))
SHOWN = 12  # of each kind of proposal
METHODS_ABREAST = 8  # in one table, so that it fits on paper

# Each gives the template a list of rows.
_QUERIES = {
    "sizes": """
        SELECT (SELECT count(*) FROM synsets) AS synsets, (SELECT count(DISTINCT word) FROM senses) AS words,
            count(*) AS edges, count(DISTINCT relation) AS relations,
            (SELECT count(DISTINCT id) FROM (SELECT unnest([head_id, tail_id]) AS id FROM edges)) AS connected,
            (SELECT count(*) FROM rejected_rows) AS rejected
        FROM edges
    """,
    "calibration": """
        SELECT relation, round(avg(queries))::INT AS queries, avg(base_rate) AS base_rate, avg(error) AS error,
            avg(brier) AS brier, avg(base_brier) AS base_brier,
            list((fold, bin_confidence, bin_share) ORDER BY fold) AS folds
        FROM calibration WHERE heads = 'unlinked' GROUP BY ALL ORDER BY max(base_rate * queries) DESC, relation
    """,
    "totals": f"""
        SELECT count(*) AS words, count(*) FILTER (confidence >= {summary.CONFIDENT}) AS confident_words,
            (SELECT count(*) FROM suggestions) AS suggestions, (SELECT count(*) FROM moves) AS moves,
            (SELECT count(*) FROM findings) AS findings
        FROM word_suggestions
    """,
    "suggestions": f"FROM suggestions WHERE rank = 1 ORDER BY confidence DESC, head_id, tail_id LIMIT {SHOWN}",
    "moves": """
        FROM moves QUALIFY row_number() OVER (PARTITION BY kind ORDER BY confidence DESC, head_id) <= 3
        ORDER BY kind DESC, confidence DESC, head_id
    """,
    "coverage": f"""
        WITH proposed AS (
            SELECT lookup_key(word) AS key, max(confidence) AS confidence FROM word_suggestions GROUP BY 1
        )
        SELECT count(*) AS commonest, count(*) FILTER (has) AS has,
            count(*) FILTER (has OR confidence >= {summary.CONFIDENT}) AS with_confident,
            count(*) FILTER (has OR confidence > 0) AS with_all
        FROM (
            SELECT place, lookup_key(word) AS key, key IN (SELECT lookup_key(word) FROM edited_senses) AS has
            FROM common_words
        ) LEFT JOIN proposed USING (key) JOIN (VALUES (1000), (5000), (10000)) sizes(size) ON place <= size
        GROUP BY size QUALIFY row_number() OVER (PARTITION BY commonest) = 1 ORDER BY size
    """,
    "words": f"FROM word_suggestions WHERE rank = 1 ORDER BY {COMMON_AND_CONFIDENT} LIMIT {SHOWN}",
    "findings": """
        SELECT *, count(*) OVER (PARTITION BY kind) AS count FROM findings
        QUALIFY row_number() OVER (PARTITION BY kind ORDER BY synset_ids, detail) = 1 ORDER BY count DESC, kind
    """,
    "changes": """
        SELECT kind, change, count(*) AS count, list(detail ORDER BY synset_id, head_id, detail)[:5] AS examples
        FROM changes GROUP BY kind, change
        ORDER BY list_position(['synset', 'word', 'edge', 'suggestion'], kind), change
    """,
}


class Page(NamedTuple):
    html: str

    def save(self, folder: Path) -> None:
        (folder / REPORT).write_bytes(self.html.encode())


def template_version() -> str:
    return "".join(map(checksum, [*sorted(TEMPLATES.iterdir()), *FONTS]))


def render(connection: duckdb.DuckDBPyConnection, release: Record, triples: int, models: list[Artifact]) -> Page:
    import jinja2

    content: dict[str, Any] = {name: dicts(connection, sql) for name, sql in _QUERIES.items()}
    content["size"], content["totals"] = content.pop("sizes")[0] | {"triples": triples}, content["totals"][0]
    content["lessons"] = lessons(connection, content["totals"], content["coverage"])
    content["neighbourhood"] = neighbourhood(connection)
    content["protocols"] = {name: _protocol(connection, name) for name in (NEW_WORDS, LEAK_FREE, PAPER_PROTOCOL)}
    content["proposed_words"] = summary.proposed_words(connection)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.filters |= {"count": "{:,}".format, "figure": "{:.3f}".format, "reads": reads}
    environment.globals["wordnet"] = Wordnet(connection)
    html = environment.get_template("page.html").render(
        **content,
        release=release,
        language=release["language"].title(),
        # The file is for sending, so it leaves out the folders of this machine.
        origin=release["origin"] if is_url(release["origin"]) else PurePath(release["origin"]).name,
        notice=SAMPLE_NOTICE if release["data"] == "sample" else "",
        paper=paper.SIZES,
        confident=summary.CONFIDENT,
        losses=_loss_charts(models),
        calibration_chart=lambda folds: _image(calibration_chart(folds)),
        fonts={font.stem: base64.b64encode(font.read_bytes()).decode() for font in FONTS},
    )
    return Page(html)


def _protocol(connection: duckdb.DuckDBPyConnection, name: str) -> dict[str, object] | None:
    if not (results := results_of(connection, name)):
        return None
    parts = [] if name == NEW_WORDS else batched(results, METHODS_ABREAST, strict=False)
    return {
        "bars": [(method_name(row), row["mrr"], row["mrr_std"], is_baseline(row)) for row in results],
        "overall": summary.overall(connection, name, results),
        "by_relation": [summary.by_relation(connection, name, list(part), enough=0) for part in parts],
    }


def _loss_charts(models: list[Artifact]) -> dict[str, str]:
    models = sorted(models, key=lambda model: method_name(model.labels))
    by_method = groupby(models, lambda model: method_name(model.labels))
    return {method: _image(loss_chart(fold_losses(folds))) for method, folds in by_method}


def _image(figure: Figure) -> str:
    from matplotlib import rc_context

    with rc_context({"svg.hashsalt": "report"}):  # the same results give the same bytes
        figure.savefig(svg := io.BytesIO(), format="svg", transparent=True, metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
