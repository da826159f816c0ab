// Small comforts for every page. Each page works without them.

function focusWhatChanged() {
  const wanted = document.querySelector("[data-focus]");
  wanted?.removeAttribute("data-focus");
  wanted?.focus();
}

function reportFailure(text) {
  const notice = Object.assign(document.createElement("div"), { className: "notice error", textContent: text });
  document.getElementById("notices").replaceChildren(notice);
  notice.scrollIntoView({ block: "nearest" });
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(source.value ?? source.innerText);
    button.textContent = "Copied";
  } catch {
    // There is no clipboard over plain HTTP, except on this machine.
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    button.textContent = "Selected: now copy it";
  }
  setTimeout(() => (button.textContent = button.dataset.label), 2500);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (button) copy(button);
  const menu = document.querySelector(".menu[open]");
  if (menu && !menu.contains(event.target)) menu.open = false;
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.querySelector(".menu[open]")?.removeAttribute("open");
});

document.addEventListener("htmx:afterSettle", focusWhatChanged);
document.addEventListener("htmx:sendError", () =>
  reportFailure("The server could not be reached. What you typed is still here: try again."),
);
document.addEventListener("htmx:responseError", () =>
  reportFailure("The server failed. Reload the page to see whether that was recorded."),
);

// A row of tabs that is wider than a phone starts with the current one in view.
for (const link of document.querySelectorAll(".tabs [aria-current]")) {
  link.parentElement.scrollLeft = link.offsetLeft + link.offsetWidth / 2 - link.parentElement.clientWidth / 2;
}
focusWhatChanged();
