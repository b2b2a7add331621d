// Adding, moving and removing points. It only rewrites their text, from which Python draws the board again.

const GRID = { left: 260, top: 170, spacing: 20, columns: 12, rows: 8 }; // in the picture's own pixels
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

// `board()` gives the latest rows, and `change(fields)` sets the form's fields.
function makeDraggable(picture, board, change) {
  let drag = null;
  let beganOnPoint = false;

  const save = () => change({ points: board().rows.map((row) => row.join(" ")).join("\n"), unit: board().unit });
  const isOnBoard = ([column, row]) => Math.abs(column) <= GRID.columns && Math.abs(row) <= GRID.rows;

  function crossing({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
    return [Math.round((x - GRID.left) / GRID.spacing), Math.round((GRID.top - y) / GRID.spacing)];
  }

  function place(index, [column, row]) {
    const { rows, unit, is_line } = board();
    const written = (lines) => String(Number((lines * unit).toPrecision(12)));
    const [, y, label] = rows[index] ?? ["", "0", "+"];
    rows[index] = [written(column), is_line ? y : written(row), label];
    save();
  }

  function remove(index) {
    board().rows.splice(index, 1);
    save();
  }

  picture.addEventListener("pointerdown", (event) => {
    const { point } = event.target.dataset;
    beganOnPoint = Boolean(point);
    drag = board() && point ? { index: Number(point), at: crossing(event), hasMoved: false } : null;
  });
  addEventListener("pointermove", (event) => {
    if (!drag || !board() || String(crossing(event)) === String(drag.at)) return;
    picture.setPointerCapture(event.pointerId); // The point's own element is about to be replaced.
    drag = { ...drag, at: crossing(event), hasMoved: true };
    if (isOnBoard(drag.at)) place(drag.index, drag.at);
  });
  addEventListener("pointerup", () => {
    if (drag?.hasMoved && !isOnBoard(drag.at)) remove(drag.index);
    drag = null;
  });
  addEventListener("pointercancel", () => (drag = null));
  picture.addEventListener("click", (event) => {
    if (board() && !beganOnPoint && isOnBoard(crossing(event))) place(board().rows.length, crossing(event));
  });
  // A finger on a point drags it, and anywhere else it scrolls.
  picture.addEventListener("touchstart", ({ target }) => {
    if (target.dataset.point) target.addEventListener("touchmove", (move) => move.preventDefault(), { passive: false });
  }, { passive: false });
  picture.addEventListener("keydown", (event) => {
    const index = Number(event.target.dataset.point);
    if (!board() || Number.isNaN(index)) return;
    if (["Delete", "Backspace"].includes(event.key)) remove(index);
    if (!STEPS[event.key]) return;
    event.preventDefault();
    const to = STEPS[event.key].map((step, axis) => Math.round(board().rows[index][axis] / board().unit) + step);
    if (isOnBoard(to)) place(index, to);
  });
}
