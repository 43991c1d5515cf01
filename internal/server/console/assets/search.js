// Search as you type. The server renders every result; this only fetches and swaps.

const form = document.getElementById("search");
const query = form.elements.q;
const results = document.getElementById("results");
const pause = 120;
let timer, pending;

function address() {
  const filled = [...new FormData(form)].filter(([, value]) => value.trim());
  return filled.length ? `${location.pathname}?${new URLSearchParams(filled)}` : location.pathname;
}

// Aborts at once, so that results for an older query never appear while the next one is debounced.
function cancel() {
  clearTimeout(timer);
  pending?.abort();
}

async function search() {
  cancel();
  const { signal } = (pending = new AbortController());
  const url = address();
  history.replaceState(null, "", url);
  const signIn = document.querySelector("a.who");
  if (signIn) signIn.search = new URLSearchParams({ next: `/${location.search}` });
  results.ariaBusy = "true";
  let page;
  try {
    const reply = await fetch(url, { signal });
    if (reply.redirected) return location.assign(reply.url);
    page = new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    // Either a newer query aborted this one, or the notice below reports the failure.
  }
  if (signal.aborted) return;
  const found = page?.getElementById("results");
  if (found) {
    document.title = page.title;
    results.replaceChildren(...found.childNodes);
  } else {
    const textContent = page?.querySelector("main p")?.textContent ?? "The hub did not answer. Press Enter to try again.";
    results.replaceChildren(Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent }));
  }
  results.ariaBusy = null;
  results.dispatchEvent(new CustomEvent("swapped", { bubbles: true, detail: results.querySelector("[data-summary]")?.textContent }));
}

function searchSoon(event) {
  cancel();
  // While an input method composes, the field holds unfinished input.
  if (!event.isComposing) timer = setTimeout(search, pause);
}

form.addEventListener("input", searchSoon);
form.addEventListener("compositionend", searchSoon);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  search();
});

document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  const stops = [query, ...results.querySelectorAll("a.hit")];
  const at = stops.indexOf(event.target);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if ((event.key === "/" && at !== 0) || (event.key === "Escape" && at > 0)) {
    query.focus();
    query.select();
  } else if (step && at >= 0) {
    stops[at + step]?.focus();
  } else {
    return;
  }
  event.preventDefault();
});

document.getElementById("keys").hidden = false;
