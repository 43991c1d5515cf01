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
