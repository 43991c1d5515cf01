// Sends a form without leaving the page, and follows a task to its end.

const parse = async (reply) => new DOMParser().parseFromString(await reply.text(), "text/html");

function swap(old, fresh, news) {
  old.replaceWith(fresh);
  fresh.dispatchEvent(new CustomEvent("swapped", { bubbles: true, detail: news }));
}

function showError(textContent) {
  const outcome = document.getElementById("outcome");
  outcome.replaceChildren(Object.assign(document.createElement("p"), { className: "fault", role: "alert", textContent }));
  outcome.scrollIntoView({ block: "nearest" });
}

function explain(reply, page) {
  showError(reply.redirected ? "You have been signed out. Sign in again in another tab, then retry." : page.querySelector("main p")?.textContent ?? `The hub answered ${reply.status}.`);
}

async function send(form, submitter) {
  const fields = new FormData(form, submitter);
  const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
  // The buttons are named "action", which hides the property.
  const reply = await fetch(form.getAttribute("action"), { method: "POST", body });
  const page = await parse(reply);
  const work = page.getElementById("work");
  if (!work) return explain(reply, page);
  // A file stays chosen, so that it can be checked and then published.
  work.querySelector("[data-keep]")?.replaceWith(form.elements.file);
  swap(document.getElementById("work"), work);
  (work.querySelector("label [aria-invalid]") ?? work.querySelector("#outcome")).focus();
  follow();
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  try {
    await send(form, event.submitter);
  } catch {
    showError("The hub did not answer. If you chose a file and have since changed it, choose it again.");
  }
  form.ariaBusy = null;
});

async function follow(wait = 300) {
  const call = document.querySelector("[data-follow]");
  if (!call) return;
  await new Promise((wake) => setTimeout(wake, wait));
  const reply = await fetch(call.dataset.follow).catch(() => null);
  const page = reply && (await parse(reply).catch(() => null));
  if (!call.isConnected) return;
  const fresh = page?.getElementById("call");
  if (page && !fresh && reply.status < 429) return explain(reply, page);
  if (fresh && !fresh.isEqualNode(call)) swap(call, fresh, fresh.querySelector(".badge").textContent);
  follow(Math.min(wait * 1.5, 3000));
}

document.addEventListener("click", (event) => {
  const number = event.target.closest("button[data-line]")?.dataset.line;
  if (!number) return;
  const source = document.querySelector("[name=source]");
  const lines = source.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  source.focus();
  source.setSelectionRange(start, start + (lines[number - 1]?.length ?? 0));
  source.scrollTop = (number - 4) * parseFloat(getComputedStyle(source).lineHeight);
});

follow();
