// The page's own words, in English or in Bengali.

export const language = localStorage.language ?? (navigator.language.startsWith("bn") ? "bn" : "en");
const labels = await (await fetch(`/static/labels/${language}.json`)).json();

/** The label of that name, with each {key} filled in. A name that has none, such as a rare relation, is shown itself. */
export function t(name, values = {}) {
  return (labels[name] ?? name.replaceAll("_", " ")).replace(/{(\w+)}/g, (_, key) => values[key].toLocaleString(language));
}

export function switchLanguage() {
  localStorage.language = language === "bn" ? "en" : "bn";
  location.reload();
}
