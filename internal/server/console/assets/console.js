// What every page shares. Each page works without it.

/** Tells a screen reader's user what has just changed. */
export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

const clock = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

/** Readies a part of the page, at load or after it was replaced. */
export function enhance(part) {
  for (const time of part.querySelectorAll("time[datetime]")) {
    time.title = time.dateTime;
    time.textContent = clock.format(new Date(time.dateTime));
  }
  for (const button of part.querySelectorAll("[data-copy]")) button.hidden = false;
}

async function copy(button) {
  const code = button.parentElement.querySelector("code");
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    // Browsers keep the clipboard from pages served over plain HTTP.
    getSelection().selectAllChildren(code);
    button.textContent = "Selected";
  }
  announce(button.textContent);
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (button) copy(button);
});

// The hub acts once on a repeated form, but only the first reply says what it did, and may hold a secret.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches('[method="post"]:not([data-in-place])')) return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  // No event says that the reader has stopped the page from loading.
  setTimeout(() => (form.ariaBusy = null), 10_000);
});

addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

// A quick reply can put a fresh form under the second half of a double click.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest('form[method="post"] button')) event.preventDefault();
});

// A page's own script cannot import this one, whose URL changes with its content.
document.addEventListener("swapped", (event) => {
  enhance(event.target);
  if (event.detail) announce(event.detail);
});

function openTarget() {
  document.querySelector("details:target")?.setAttribute("open", "");
}

addEventListener("hashchange", openTarget);
addEventListener("load", openTarget);
enhance(document);
