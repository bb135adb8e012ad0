
// A search's scores as a surface in the box [-1, 1] x [-1, 1] x [0, 1], painted from back to front.
class SurfaceView {
  constructor(figure) {
    this.runs = JSON.parse(figure.querySelector("script").textContent);
    [this.menu, this.buttons, this.canvas, this.readout] =
      ["select", ".kernels", "canvas", "output"].map((part) => figure.querySelector(part));
    this.pen = this.canvas.getContext("2d");
    this.turn = 0.65;
    this.tilt = 0.45;
    this.menu.addEventListener("change", () => this.showRun());
    this.listen();
    this.showRun();
    new ResizeObserver(() => this.draw()).observe(this.canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
  }

  listen() {
    let grip = null;
    this.canvas.addEventListener("pointerdown", (event) => {
      grip = event;
      this.canvas.setPointerCapture(event.pointerId);
      this.pointAt(event);
    });
    this.canvas.addEventListener("pointermove", (event) => {
      if (!grip) return this.pointAt(event);
      this.rotate((event.clientX - grip.clientX) / 120, (event.clientY - grip.clientY) / 160);
      grip = event;
    });
    for (const end of ["pointerup", "pointercancel"]) {
      this.canvas.addEventListener(end, () => { grip = null; });
    }
    const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
    this.canvas.addEventListener("keydown", (event) => {
      if (!(event.key in steps)) return;
      event.preventDefault();
      const [right, up] = steps[event.key];
      if (event.shiftKey) return this.rotate(0.15 * right, -0.1 * up);
      const next = this.grid[this.chosen.row + up]?.[this.chosen.column + right];
      if (this.points.includes(next)) this.chosen = next;
      this.draw();
    });
  }

  showRun() {
    const { kernels } = this.runs[this.menu.selectedIndex];
    const scores = kernels.flatMap((kernel) => kernel.scores.flat()).filter((score) => score !== null);
    this.floor = 10 * Math.floor(Math.min(...scores) / 10);
    this.ceiling = Math.max(this.floor + 10, 10 * Math.ceil(Math.max(...scores) / 10));
    this.buttons.replaceChildren(...kernels.map((kernel) => {
      const button = document.createElement("button");
      button.textContent = kernel.title;
      button.style.setProperty("--kernel", kernel.colour);
      button.addEventListener("click", () => this.showKernel(kernel));
      return button;
    }));
    this.showKernel(kernels.find((kernel) => kernel.title === this.kernel?.title) ?? kernels[0]);
  }

  showKernel(kernel) {
    this.kernel = kernel;
    for (const button of this.buttons.children) {
      button.setAttribute("aria-pressed", button.textContent === kernel.title);
    }
    this.grid = kernel.scores.map((scores, row) => scores.map((score, column) => ({
      row, column, score,
      x: this.place(column, scores.length),
      y: this.place(row, kernel.scores.length),
      z: this.height(score),
    })));
    this.points = this.grid.flat().filter((point) => point.score !== null);
    this.peak = this.points.reduce((best, point) => (point.score > best.score ? point : best));
    this.chosen = this.peak;
    this.draw();
  }

  place(index, count) { return count > 1 ? (2 * index) / (count - 1) - 1 : 0; }

  height(score) { return (score - this.floor) / (this.ceiling - this.floor); }

  rotate(turn, tilt) {
    this.turn += turn;
    this.tilt = Math.min(1.45, Math.max(0.08, this.tilt + tilt));
    this.draw();
  }

  pointAt({ offsetX, offsetY }) {
    const distance = (point) => {
      const { left, top } = this.project(point);
      return Math.hypot(left - offsetX, top - offsetY);
    };
    const nearest = this.points.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    this.chosen = distance(nearest) < 40 ? nearest : this.peak;
    this.draw();
  }

  project({ x, y, z }) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const size = Math.min((width - 64) / 2.9, height / 3.1);
    const across = x * Math.cos(this.turn) - y * Math.sin(this.turn);
    const depth = x * Math.sin(this.turn) + y * Math.cos(this.turn);
    const up = 1.4 * (z - 0.45) * Math.cos(this.tilt) + depth * Math.sin(this.tilt);
    return { left: width / 2 + 10 + size * across, top: height / 2 - size * up, depth };
  }

  trace(points) {
    this.pen.beginPath();
    for (const { left, top } of points.map((point) => this.project(point))) this.pen.lineTo(left, top);
  }

  line(...points) {
    this.trace(points);
    this.pen.stroke();
  }

  write(text, point, right = 0, down = 0) {
    const { left, top } = this.project(point);
    const half = this.pen.measureText(text).width / 2;
    this.pen.fillText(text, Math.min(Math.max(left + right, half), this.canvas.clientWidth - half), top + down);
  }

  draw() {
    const { canvas, pen, chosen, kernel } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    const [rule, faint] = ["--rule", "--faint"].map((name) => style.getPropertyValue(name));
    Object.assign(pen, { font: `12px ${style.fontFamily}`, textAlign: "center", textBaseline: "middle" });
    Object.assign(pen, { strokeStyle: rule, fillStyle: faint, lineJoin: "round" });
    this.drawAxes();
    this.drawFaces();
    pen.strokeStyle = faint;
    pen.setLineDash([3, 3]);
    this.line(chosen, { ...chosen, z: 0 });
    pen.setLineDash([]);
    this.mark(this.peak, "#d7263d");
    if (chosen !== this.peak) this.mark(chosen, "#111");
    const setting = [`log₂ C = ${kernel.xTicks[chosen.column]}`];
    if (kernel.yTicks[chosen.row]) setting.push(`${kernel.yTitle} = ${kernel.yTicks[chosen.row]}`);
    this.readout.textContent =
      `${chosen === this.peak ? "Peak: " : ""}${chosen.score.toFixed(1)}% at ${setting.join(" and ")}`;
  }

  drawAxes() {
    // The walls stand on the two far edges of the floor, and the labels go along the near ones.
    const [farX, farY] = [Math.sin(this.turn), Math.cos(this.turn)].map((lean) => (lean > 0 ? 1 : -1));
    const ends = [{ x: -farX, y: farY }, { x: farX, y: -farY }];
    const [leftEnd] = [...ends].sort((a, b) => this.project({ ...a, z: 0 }).left - this.project({ ...b, z: 0 }).left);
    const step = this.ceiling - this.floor > 50 ? 20 : 10;
    for (let score = this.ceiling; score >= this.floor; score -= step) {
      const z = this.height(score);
      this.line({ ...ends[0], z }, { x: farX, y: farY, z }, { ...ends[1], z });
      if (this.tilt < 1.2) this.write(`${score}%`, { ...leftEnd, z }, -20, -4);
    }
    const axes = [
      ["log₂ C", this.kernel.xTicks, (along, out) => ({ x: along, y: -farY * out, z: 0 })],
      [this.kernel.yTitle, this.kernel.yTicks, (along, out) => ({ x: -farX * out, y: along, z: 0 })],
    ];
    for (const [title, ticks, at] of axes) {
      for (const edge of [-1, 1]) this.line(at(edge, -1), at(edge, 1));
      const length = Math.abs(this.project(at(1, 1)).left - this.project(at(-1, 1)).left);
      const widest = Math.max(...ticks.map((tick) => this.pen.measureText(tick).width));
      const every = Math.ceil(((widest + 12) * ticks.length) / Math.max(length, 60));
      const outwards = Math.sign(this.project(at(0, 1)).left - this.project(at(0, 0)).left) * widest;
      ticks.forEach((tick, index) => {
        const along = this.place(index, ticks.length);
        this.line(at(along, -1), at(along, 1));
        if (index % every === 0) this.write(tick, at(along, 1.12), outwards / 2, 7);
      });
      this.write(title, at(0, 1.5), outwards, 18);
    }
  }

  drawFaces() {
    // A search along one axis only is drawn as a ribbon.
    const widened = (point, axis) => [-0.2, 0.2].map((side) => ({ ...point, [axis]: side }));
    let grid = this.grid[0].length > 1 ? this.grid : this.grid.map(([point]) => widened(point, "x"));
    if (grid.length === 1) grid = [0, 1].map((side) => grid[0].map((point) => widened(point, "y")[side]));
    const faces = grid.slice(1).flatMap((row, i) => row.slice(1).map(
      (corner, j) => [grid[i][j], grid[i][j + 1], corner, row[j]],
    )).filter((face) => face.every((point) => point.score !== null));
    const mean = (face, value) => face.reduce((sum, point) => sum + value(point), 0) / face.length;
    const depth = (face) => mean(face, (point) => this.project(point).depth);
    this.pen.strokeStyle = "rgba(0, 0, 0, 0.3)";
    for (const face of faces.sort((a, b) => depth(b) - depth(a))) {
      this.pen.fillStyle = this.shade(mean(face, (point) => point.z));
      this.trace([...face, face[0]]);
      this.pen.fill();
      this.pen.stroke();
    }
  }

  shade(z) {
    const stops = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]]; // viridis
    const at = Math.min(z, 0.9999) * (stops.length - 1);
    const [from, to] = stops.slice(Math.floor(at));
    return `rgb(${from.map((channel, i) => Math.round(channel + (to[i] - channel) * (at % 1)))})`;
  }

  mark(point, colour) {
    const { left, top } = this.project(point);
    Object.assign(this.pen, { fillStyle: colour, strokeStyle: "#fff", lineWidth: 1.5 });
    this.pen.beginPath();
    this.pen.arc(left, top, 5, 0, 2 * Math.PI);
    this.pen.fill();
    this.pen.stroke();
  }
}

document.querySelectorAll(".searches").forEach((figure) => new SurfaceView(figure));
