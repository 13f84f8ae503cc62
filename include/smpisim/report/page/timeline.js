/* The report's timeline. Each pixel column of a row shows the shares of the parts within it, so no zoom level aliases.
   The end of this comment and the last line let page.hpp include the file as a string. *\
/ R"embedded( */
// A source of rows calls visit(begin, end, part, share, site) for what a row does between two times.
function exactRows({rows, sites}) {
  const ends = rows.map(row => {
    let ticks = 0;
    return Float64Array.from({length: row.length / 2}, (_, i) => (ticks += row[2 * i]) * run.makespan / run.ticks);
  });
  function scan(row, from, to, visit) {
    const times = ends[row];
    let i = 0;
    for (let high = times.length; i < high;) {
      const middle = (i + high) >> 1;
      if (times[middle] <= from) i = middle + 1; else high = middle;
    }
    for (let begin = i ? times[i - 1] : 0; i < times.length && begin <= to; begin = times[i++]) {
      const code = rows[row][2 * i + 1];
      visit(begin, times[i], code % PARTS.length, 1, sites[Math.floor(code / PARTS.length)]);
    }
  }
  return {scan, count: rows.length, ranksPerRow: 1, finest: run.makespan / run.ticks * 1000};
}

function binnedRows({bins, width}) {
  const FIRST_LEVEL = ']'.charCodeAt(0), LEVELS = 32;
  function scan(row, from, to, visit) {
    const last = Math.min(bins[row].length / PARTS.length - 1, Math.floor(to / width));
    for (let bin = Math.floor(from / width); bin <= last; ++bin) {
      for (let part = 0; part < PARTS.length; ++part) {
        const level = bins[row].charCodeAt(bin * PARTS.length + part) - FIRST_LEVEL;
        if (level) visit(bin * width, (bin + 1) * width, part, level / LEVELS);
      }
    }
  }
  return {scan, count: bins.length, ranksPerRow: run.groupSize, finest: Math.min(run.makespan, width * 8)};
}

class Timeline {
  static LEFT = 58;
  static TOP = 4;
  static BOTTOM = 38;
  static RGB = PARTS.map(({colour}) => [1, 3, 5].map(at => parseInt(colour.slice(at, at + 2), 16)));

  constructor(canvas) {
    this.canvas = canvas;
    this.rows = run.timeline.bins ? binnedRows(run.timeline) : exactRows(run.timeline);
    const count = this.rows.count;
    this.height = count <= 384 ? count * clamp(Math.floor(400 / count), 1, 30) : 384;
    if (this.height < 256 && count > 128) this.height *= 2;
    this.showAll();
    this.listen();
  }

  showAll() { this.show(0, run.makespan, 0, this.rows.count); }

  // From one time to another, and from one row up to another.
  show(from, to, first = this.first, last = this.last) {
    const span = clamp(to - from, this.rows.finest, run.makespan);
    this.from = clamp((from + to - span) / 2, 0, run.makespan - span);
    this.to = this.from + span;
    const count = clamp(Math.round(last - first), 1, this.rows.count);
    this.first = clamp(Math.round(first), 0, this.rows.count - count);
    this.last = this.first + count;
    this.draw();
  }

  zoom(factor, centre = (this.from + this.to) / 2) {
    const more = factor > 1 ? Math.ceil((this.last - this.first) * (factor - 1) / 2) : 0;
    this.show(centre - (centre - this.from) * factor, centre + (this.to - centre) * factor,
              this.first - more, this.last + more);
  }

  pan(fraction) {
    const shift = (this.to - this.from) * fraction;
    this.show(this.from + shift, this.to + shift);
  }

  x(time) { return Timeline.LEFT + (time - this.from) / (this.to - this.from) * this.width; }
  timeAt(x) { return this.from + (x - Timeline.LEFT) / this.width * (this.to - this.from); }
  rowAt(y) { return this.first + (y - Timeline.TOP) / this.height * (this.last - this.first); }
  y(rank) {
    return Timeline.TOP + ((rank + 0.5) / this.rows.ranksPerRow - this.first) / (this.last - this.first) * this.height;
  }

  draw() {
    const [pen, width] = surface(this.canvas, Timeline.TOP + this.height + Timeline.BOTTOM);
    this.width = Math.max(width - Timeline.LEFT - 1, 1);
    this.paintRows(pen);
    this.drawAxes(pen);
    pen.beginPath();
    pen.rect(Timeline.LEFT, Timeline.TOP, this.width, this.height);
    pen.clip();
    if ($('show-arrows').checked) this.drawArrows(pen);
    if ($('show-path').checked) this.drawPath(pen);
    this.describeView();
  }

  // The share of each part in each pixel column, over the rows from `first` up to `last`.
  measure(shares, first, last) {
    const columns = shares.length / PARTS.length, scale = columns / (this.to - this.from), from = this.from;
    const add = (begin, end, part, share) => {
      const left = Math.max(0, (begin - from) * scale), right = Math.min(columns, (end - from) * scale);
      for (let x = Math.floor(left); x < right; ++x) {
        shares[x * PARTS.length + part] += (Math.min(x + 1, right) - Math.max(x, left)) * share / (last - first);
      }
    };
    shares.fill(0);
    for (let row = first; row < last; ++row) this.rows.scan(row, this.from, this.to, add);
  }

  paintRows(pen) {
    const columns = Math.max(1, Math.round(this.width * devicePixelRatio));
    const lines = Math.round(this.height * devicePixelRatio);
    const image = pen.createImageData(columns, lines);
    const shares = new Float32Array(columns * PARTS.length);
    const count = this.last - this.first, bands = Math.min(count, lines);
    image.data.fill(255);
    for (let band = 0; band < bands; ++band) {
      const rowOf = index => this.first + Math.floor(index * count / bands);
      this.measure(shares, rowOf(band), rowOf(band + 1));
      const top = Math.round(band * lines / bands), gap = lines / bands >= 8 ? Math.round(devicePixelRatio) : 0;
      const height = Math.round((band + 1) * lines / bands) - top - gap;
      for (let x = 0; x < columns; ++x) Timeline.paintColumn(image, shares, x, top, height);
    }
    pen.putImageData(image, Math.round(Timeline.LEFT * devicePixelRatio), Math.round(Timeline.TOP * devicePixelRatio));
  }

  // Blends the parts by their shares, over white for the time after a rank has finished.
  static paintColumn(image, shares, x, top, height) {
    let red = 255, green = 255, blue = 255;
    for (let part = 0; part < PARTS.length; ++part) {
      const share = shares[x * PARTS.length + part];
      if (!share) continue;
      red += (Timeline.RGB[part][0] - 255) * share;
      green += (Timeline.RGB[part][1] - 255) * share;
      blue += (Timeline.RGB[part][2] - 255) * share;
    }
    for (let y = 0, at = 4 * (top * image.width + x); y < height; ++y, at += 4 * image.width) {
      image.data[at] = red;
      image.data[at + 1] = green;
      image.data[at + 2] = blue;
    }
  }

  ranksShown() {
    return [this.first * this.rows.ranksPerRow, Math.min(run.ranks, this.last * this.rows.ranksPerRow)];
  }

  drawAxes(pen) {
    const base = Timeline.TOP + this.height;
    const [unit, name] = timeUnit(this.to);
    const step = roundStep(this.to - this.from, Math.max(2, this.width / 90));
    const decimals = clamp(Math.ceil(-Math.log10(step / unit) - 1e-9), 0, 20);
    for (const time of multiples(step, this.from, this.to)) {
      const x = Math.round(this.x(time));
      const align = x > Timeline.LEFT + this.width - 20 ? 'right' : 'center';
      write(pen, (time / unit).toFixed(decimals), x, base + 13, align);
      pen.fillRect(x, base, 1, 5);
    }
    write(pen, `time (${name})`, Timeline.LEFT + this.width / 2, base + 30, 'center');
    pen.fillRect(Timeline.LEFT, base, this.width, 1);
    for (const rank of rankTicks(...this.ranksShown(), this.height / 18)) {
      write(pen, rank, Timeline.LEFT - 6, Math.max(this.y(rank), 6), 'right');
    }
    writeUpward(pen, 'rank', 7, Timeline.TOP + this.height / 2);
  }

  xOfTicks(ticks) { return this.x(ticks * run.makespan / run.ticks); }

  // Far ends are cut to the view, as a canvas loses precision on very long lines.
  segment(pen, x0, y0, x1, y1) {
    const left = 0, right = Timeline.LEFT + this.width + 10;
    if (x1 < left || x0 > right) return;
    const yAt = x => x1 > x0 ? y0 + (y1 - y0) * (x - x0) / (x1 - x0) : y0;
    pen.moveTo(Math.max(x0, left), x0 < left ? yAt(left) : y0);
    pen.lineTo(Math.min(x1, right), x1 > right ? yAt(right) : y1);
  }

  drawArrows(pen) {
    pen.beginPath();
    for (let i = 0, a = run.arrows; i < a.length; i += 4) {
      this.segment(pen, this.xOfTicks(a[i]), this.y(a[i + 2]), this.xOfTicks(a[i + 1]), this.y(a[i + 3]));
    }
    pen.strokeStyle = '#1b1f2470';
    pen.lineWidth = 0.7;
    pen.stroke();
  }

  // A leg for every few pixels would hide the rows, and a sampled path skips ranks: both are drawn as dots.
  drawPath(pen) {
    const {trail, sampledEvery} = run.path, dots = [];
    const at = i => [this.xOfTicks(trail[i]), this.y(trail[i + 1])];
    for (let i = 0; i < trail.length; i += 2) {
      const [x, y] = at(i);
      if (x >= Timeline.LEFT && x <= Timeline.LEFT + this.width) dots.push([x, y]);
    }
    const isDense = dots.length > this.width / 2;
    pen.beginPath();
    for (let i = 2; i < trail.length; i += 2) {
      const [x0, y0] = at(i - 2), [x1, y1] = at(i);
      const isExact = (trail[i] - trail[i - 2]) * run.makespan / run.ticks >= 4 * sampledEvery;
      if (isExact && (!isDense || x1 - x0 > 4)) this.segment(pen, x0, y0, x1, y1);
    }
    pen.lineCap = 'round';
    for ([pen.strokeStyle, pen.lineWidth] of [['#ffffffc0', 4], [INK, 1.8]]) pen.stroke();
    pen.fillStyle = INK;
    if (isDense || sampledEvery) dots.forEach(([x, y]) => pen.fillRect(x - 0.9, y - 0.9, 1.8, 1.8));
  }

  describeView() {
    const [low, high] = this.ranksShown();
    const count = clamp(Math.ceil(Math.log10(this.to / (this.to - this.from))) + 4, 4, 15);
    const group = this.rows.ranksPerRow > 1 ? `groups of ${this.rows.ranksPerRow} ranks and ` : '';
    $('view').textContent =
      `From ${duration(this.from, count)} to ${duration(this.to, count)}, ${ranksText(low, high - low)}` +
      (run.timeline.bins ? `, averaged over ${group}steps of ${duration(run.timeline.width, 3)}.` : '.') +
      ($('show-path').checked ? ` The critical path is in black${run.path.sampledEvery ? ', sampled' : ''}.` : '');
  }

  describe(x, y) {
    const time = this.timeAt(x), row = Math.floor(this.rowAt(y));
    if (time < this.from || time > this.to || row < this.first || row >= this.last) return '';
    const lines = [`${run.timeline.bins ? groupText(row) : ranksText(row, 1)} at ${duration(time, 6)}`];
    this.rows.scan(row, time, time, (begin, end, part, fraction, site) => {
      if (site) lines.push(site);
      lines.push(`${PARTS[part].name}: ${site ? duration(end - begin) : share(fraction, 1)}`);
    });
    return lines.length > 1 ? lines.join('\n') : lines[0] + '\nfinished';
  }

  listen() {
    const actions = {
      'earlier': () => this.pan(-0.4), 'later': () => this.pan(0.4), 'zoom-in': () => this.zoom(0.5),
      'zoom-out': () => this.zoom(2), 'reset': () => this.showAll(),
      'show-path': () => this.draw(), 'show-arrows': () => this.draw(),
    };
    const keys = {'ArrowLeft': 'earlier', 'ArrowRight': 'later', '+': 'zoom-in', '-': 'zoom-out', '0': 'reset'};
    for (const id in actions) $(id).addEventListener('click', actions[id]);
    this.canvas.addEventListener('keydown', event => event.ctrlKey || event.metaKey || actions[keys[event.key]]?.());
    this.canvas.addEventListener('dblclick', actions.reset);
    this.canvas.addEventListener('wheel', event => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(Math.exp(clamp(event.deltaY, -100, 100) / 200), this.timeAt(event.offsetX));
    }, {passive: false});
    this.canvas.addEventListener('pointerdown', event => event.button || this.drag(event));
    tooltip(this.canvas, (x, y) => this.describe(x, y));
  }

  drag(start) {
    const {from, to, first, last} = this, box = $('selection'), listeners = new AbortController();
    const on = (type, handler) => addEventListener(type, handler, {signal: listeners.signal});
    const stop = () => {
      listeners.abort();
      box.hidden = true;
    };
    const moved = event => [event.pageX - start.pageX, event.pageY - start.pageY];
    const [x, y] = [start.offsetX, start.offsetY];
    on('pointermove', event => {
      const [dx, dy] = moved(event);
      const time = dx / this.width * (to - from), rows = dy / this.height * (last - first);
      if (start.shiftKey) return this.show(from - time, to - time, first - rows, last - rows);
      const isFlat = Math.abs(dy) < 12;  // which selects every row
      const top = isFlat ? start.pageY - y + Timeline.TOP : start.pageY + Math.min(dy, 0);
      Object.assign(box.style, {left: start.pageX + Math.min(dx, 0) + 'px', width: Math.abs(dx) + 'px',
                                top: top + 'px', height: (isFlat ? this.height : Math.abs(dy)) + 'px'});
      box.hidden = false;
    });
    on('pointercancel', stop);
    on('pointerup', event => {
      stop();
      const [dx, dy] = moved(event);
      if (start.shiftKey || Math.abs(dx) < 4) return;
      const times = [x, x + dx].map(at => clamp(this.timeAt(at), from, to)).sort((a, b) => a - b);
      const rows = [y, y + dy].map(at => clamp(this.rowAt(at), first, last)).sort((a, b) => a - b);
      this.show(...times, ...(Math.abs(dy) < 12 ? [first, last] : [Math.floor(rows[0]), Math.ceil(rows[1])]));
    });
  }
}
/* )embedded" /**/
