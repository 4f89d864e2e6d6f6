// Calls to the server, and saying so when one fails.

import { language, t } from "./labels.js";

// A secret comes in the link's fragment, which no server or proxy logs. It leaves the address bar at once.
const secret = new URLSearchParams(location.hash.slice(1)).get("key");
if (secret) {
  localStorage.secret = secret;
  history.replaceState(null, "", location.pathname);
}
addEventListener("hashchange", () => location.hash.startsWith("#key=") && location.reload());

const trouble = document.querySelector("#trouble");

export function report(message) {
  trouble.textContent = message;
  trouble.hidden = !message;
}

/** The answer, or null once the page has said why there is none. */
export async function call(name, body = {}) {
  const headers = {
    "Content-Type": "application/json",
    "X-Language": language,
    "X-Reviewer": encodeURIComponent(localStorage.reviewer ?? ""),
    Authorization: `Bearer ${localStorage.secret ?? ""}`,
  };
  try {
    const response = await fetch(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(body) });
    const isFile = response.headers.get("Content-Type") === "application/zip";
    const answer = await (isFile ? response.blob() : response.json());
    report(answer.error ?? "");
    return response.ok ? answer : null;
  } catch {
    report(t("server_gone"));
    return null;
  }
}
