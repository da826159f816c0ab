// Says that a file is too large before it is sent, not after.

for (const form of document.querySelectorAll("form[data-most-bytes]")) {
  form.addEventListener("change", ({ target }) => {
    const tooLarge = target.files[0]?.size > Number(form.dataset.mostBytes);
    target.setCustomValidity(tooLarge ? form.dataset.tooLarge : "");
    target.reportValidity();
  });
}
