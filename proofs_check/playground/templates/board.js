// Adding, moving, labelling and removing points. It only rewrites their text, from which Python draws the board again.

const GRID = { left: 260, top: 170, spacing: 20, columns: 12, rows: 8 }; // in the picture's own pixels
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const TREMOR = 6; // Pixels. A press that moves less is a click.

// `board()` gives the latest rows, and `change(fields)` sets the form's fields.
// Each edit changes those rows, so that the next one need not wait for Python.
function makeEditable(picture, board, change) {
  let press = null;

  const isOnBoard = ([column, row]) => Math.abs(column) <= GRID.columns && Math.abs(row) <= GRID.rows;
  const isPoint = (index) => Boolean(board()?.rows[index]);

  function save() {
    // A page that shrank during a drag would scroll under the pointer.
    document.body.style.minHeight = press ? `${document.body.offsetHeight}px` : "";
    const points = board().rows.map((row) => row.join(" ")).join("\n");
    change({ points, unit: board().unit, dragging: press ? "yes" : "" });
  }

  function crossing({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
    return [Math.round((x - GRID.left) / GRID.spacing), Math.round((GRID.top - y) / GRID.spacing)];
  }

  function place(index, [column, row]) {
    if (!isOnBoard([column, row])) return;
    const { rows, unit, is_line } = board();
    const written = (lines) => String(Number((lines * unit).toPrecision(12)));
    const [, y, label] = rows[index] ?? ["", "0", "+"];
    rows[index] = [written(column), is_line ? y : written(row), label];
    save();
  }

  function relabel(index) {
    const row = board().rows[index];
    row[2] = row[2] === "+" ? "-" : "+";
    save();
  }

  function remove(index) {
    board().rows.splice(index, 1);
    save();
  }

  // There is no listener for "click", which is lost if an answer redraws the board while the button is down.
  picture.addEventListener("pointerdown", (event) => {
    const isPlain = event.isPrimary && event.button === 0;
    press = isPlain ? { index: event.target.dataset.point, start: event, draggedTo: null } : null;
  });
  addEventListener("pointermove", (event) => {
    if (!press || String(crossing(event)) === String(press.draggedTo)) return;
    if (!press.draggedTo && Math.hypot(event.x - press.start.x, event.y - press.start.y) < TREMOR) return;
    press.draggedTo = crossing(event);
    if (!isPoint(press.index)) return;
    picture.setPointerCapture(event.pointerId); // The point's own element is about to be replaced.
    place(press.index, press.draggedTo);
  });
  addEventListener("pointerup", () => {
    if (!press) return;
    const { index, start, draggedTo } = press;
    press = null;
    if (isPoint(index) && !draggedTo) relabel(index);
    else if (isPoint(index) && !isOnBoard(draggedTo)) remove(index);
    else if (isPoint(index)) save();
    else if (board() && !draggedTo) place(board().rows.length, crossing(start));
  });
  addEventListener("pointercancel", () => {
    const wasOnPoint = isPoint(press?.index);
    press = null;
    if (wasOnPoint) save();
  });
  // A finger on a point drags it, and anywhere else it scrolls.
  picture.addEventListener("touchstart", ({ target }) => {
    if (target.dataset.point) target.addEventListener("touchmove", (move) => move.preventDefault(), { passive: false });
  }, { passive: false });
  picture.addEventListener("keydown", (event) => {
    const index = event.target.dataset.point;
    if (!isPoint(index)) return;
    const moved = (step, axis) => Math.round(board().rows[index][axis] / board().unit) + step;
    if (STEPS[event.key]) place(index, STEPS[event.key].map(moved));
    else if (["Enter", " "].includes(event.key)) relabel(index);
    else if (["Delete", "Backspace"].includes(event.key)) remove(index);
    else return;
    event.preventDefault();
  });
}
