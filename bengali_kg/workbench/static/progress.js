// What `review status` says, and the edited wordnet to download.

import { call } from "./api.js";
import { button, el, fill } from "./dom.js";
import { language, t } from "./labels.js";

export async function showProgress(main, signal) {
  fill(main, el("p", { class: "soft" }, t("loading")));
  const answer = await call("progress");
  if (signal.aborted) return;
  if (!answer) return fill(main);
  fill(main,
    el("h1", { lang: "en" }, answer.standing),
    el("p", { class: "row" }, ["iwn", "lmf"].map((layout) => button(t(`download_${layout}`), (event) => download(layout, event.target)))),
    answer.listings.filter(({ rows }) => rows.length).map(({ title, header, rows }) => [
      el("h2", {}, t(title)),
      el("table", {},
        el("tr", {}, header.map((name) => el("th", {}, t(name)))),
        rows.map((row) => el("tr", {}, row.map((cell) => el("td", {}, cell.toLocaleString(language)))))),
    ]));
}

async function download(layout, pressed) {
  pressed.disabled = true;
  const file = await call("download", { layout });
  pressed.disabled = false;
  if (file) el("a", { href: URL.createObjectURL(file), download: `wordnet-${layout}.zip` }).click();
}
