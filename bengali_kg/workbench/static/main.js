// The header, and which view an address shows.

import { call, report } from "./api.js";
import { showBrowse, showSynset } from "./browse.js";
import { button, el, field, fill, form } from "./dom.js";
import { language, switchLanguage, t } from "./labels.js";
import { showProgress } from "./progress.js";
import { showQueue } from "./review.js";

const QUEUES = ["words", "links", "moves", "findings", "disputed"];
const [header, main] = ["header", "main"].map((tag) => document.querySelector(tag));
let view = new AbortController(), about;

function go(address) {
  history.pushState(null, "", address);
  show();
}

function showHeader(path) {
  const tab = (address, label) => el("a", { href: address, "aria-current": path === address && "page" }, t(label));
  const rename = () => {
    delete localStorage.reviewer;
    location.reload();
  };
  fill(header,
    el("nav", {}, QUEUES.map((name) => tab(`/review/${name}`, `queue_${name}`)), tab("/browse", "browse"), tab("/progress", "progress")),
    about?.is_sample && el("small", { class: "notice" }, t("sample")),
    about?.reviewer && (localStorage.reviewer === about.reviewer ? button(about.reviewer, rename, { title: t("change_name") }) : el("span", {}, about.reviewer)),
    button(t("other_language"), switchLanguage));
}

function askName() {
  const keep = ({ name }) => {
    localStorage.reviewer = name.trim().normalize();
    about = null;
    show();
  };
  fill(main, el("h1", {}, t("who_are_you")), form(keep, field(t("name"), el("input", { name: "name", required: true })), el("button", {}, t("start"))));
  main.querySelector("input").focus();
}

async function show() {
  view.abort();
  const { signal } = (view = new AbortController());
  const path = location.pathname === "/" ? "/review/words" : location.pathname;
  const [, page, which] = path.split("/");
  report("");
  document.title = "bengali-kg";
  about ??= await call("about");
  showHeader(path);
  if (!about) fill(main, button(t("try_again"), show));
  else if (!about.reviewer) askName();
  else if (page === "review") await showQueue(main, which, about, signal);
  else if (page === "synset") await showSynset(main, which, about, go, signal);
  else if (page === "browse") showBrowse(main, go);
  else await showProgress(main, signal);
}

document.documentElement.lang = language;
addEventListener("popstate", show);
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  link.closest("dialog")?.close();
  go(link.pathname);
});
show();
