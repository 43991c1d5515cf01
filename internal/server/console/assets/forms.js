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
  const reason = page.querySelector("main p")?.textContent ?? `The hub answered ${reply.status}.`;
  showError(reply.redirected ? "You have been signed out. Sign in again in another tab, then retry." : reason);
}

const controls = (part) => [...part.querySelectorAll("input:not([type=hidden]), select, textarea")];
const ticks = (control) => ["checkbox", "radio"].includes(control.type);
const stateOf = (control) => (ticks(control) ? control.checked : control.value);

// Moves the reader's own controls into the reply's form. A browser restores only those after Back, and they hold
// the chosen file, and whatever was typed since the form was sent.
function keepControls(sent, work) {
  for (const fresh of controls(work)) {
    const old = [...sent.keys()].find((old) => old.name === fresh.name && old.type === fresh.type && (!ticks(old) || old.value === fresh.value));
    if (!old || (old.type === "file" && !fresh.matches("[data-keep]"))) continue;
    if (old.type !== "file" && stateOf(old) === sent.get(old) && stateOf(old) !== stateOf(fresh)) {
      old[ticks(old) ? "checked" : "value"] = stateOf(fresh);
    }
    sent.delete(old);
    old.ariaInvalid = fresh.ariaInvalid;
    fresh.replaceWith(old);
  }
}

async function send(form, submitter) {
  const fields = new FormData(form, submitter);
  const sent = new Map(controls(form).map((control) => [control, stateOf(control)]));
  const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
  // The buttons are named "action", which hides the property.
  const reply = await fetch(form.getAttribute("action"), { method: "POST", body });
  const page = await parse(reply);
  const work = page.getElementById("work");
  if (reply.redirected && reply.ok && !page.querySelector("a.who, [name=token]")) return location.assign(reply.url);
  if (!work) {
    // The reader has been told what happened, so sending the form again is no longer an accident.
    form.elements.form_id.value = page.querySelector("[name=form_id]")?.value ?? form.elements.form_id.value;
    return explain(reply, page);
  }
  const active = document.activeElement;
  const typing = sent.has(active) && sent.get(active) !== stateOf(active);
  keepControls(sent, document.adoptNode(work));
  swap(document.getElementById("work"), work);
  (typing ? active : (work.querySelector("label [aria-invalid]") ?? work.querySelector("#outcome"))).focus();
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
  // A line of a file is not in the text.
  if (!number || document.querySelector("[name=from][value=file]")?.checked) return;
  const source = document.querySelector("[name=source]");
  const lines = source.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  source.focus();
  source.setSelectionRange(start, start + (lines[number - 1]?.length ?? 0));
  source.scrollTop = (number - 4) * parseFloat(getComputedStyle(source).lineHeight);
});

// Of a text and a file, the one that was touched last is sent.
document.addEventListener("input", ({ target }) => {
  if (target.dataset.selects) target.form.elements.from.value = target.value ? target.dataset.selects : "text";
});

follow();
