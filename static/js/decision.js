// Buttons that open a drawer of the decision form. Without a script, the drawers show their own handles.

document.addEventListener("click", (event) => {
  const drawer = document.getElementById(event.target.closest("[data-opens]")?.dataset.opens);
  if (!drawer) return;
  drawer.open = true;
  drawer.querySelector("textarea, input").focus();
  drawer.scrollIntoView({ block: "nearest" });
});
