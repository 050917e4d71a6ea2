for (const head of document.querySelectorAll("th")) {
  const sort = () => {
    const body = head.closest("table").tBodies[0];
    const sign = head.getAttribute("aria-sort") === "descending" ? 1 : -1;
    const cell = (row) => row.cells[head.cellIndex];
    const value = (row) => Number((cell(row).dataset.value ?? "x").replace("inf", "Infinity"));
    const byText = (a, b) => cell(a).textContent.localeCompare(cell(b).textContent, undefined, { numeric: true });
    body.append(...[...body.rows].sort((a, b) => sign * (value(a) - value(b) || byText(a, b))));
    for (const other of head.parentNode.cells) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  };
  head.tabIndex = 0;
  head.addEventListener("click", sort);
  head.addEventListener("keydown", (event) => event.key === "Enter" && sort());
}
