/* The part of the report's script that all its figures share: numbers as text, tables, bars, axes and tooltips.
   The end of this comment and the last line let page.hpp include the file as a string. *\
/ R"embedded( */
const $ = id => document.getElementById(id);
const run = JSON.parse($('data').textContent);
const INK = '#1b1f24', SOFT = '#5b6470', RULE = '#d9dde3';
// In the order of smpisim::Part. The colours stay apart for colour-blind readers.
const PARTS = [
  {name: 'compute', colour: '#7aa6d6'},
  {name: 'sleep', colour: '#cdeaf7'},
  {name: 'waiting for a partner', colour: '#dcdee2'},
  {name: 'latency', colour: '#f3d36b'},
  {name: 'transfer', colour: '#ee9444'},
  {name: 'contention', colour: '#c4321c', dark: true},
  {name: 'overhead', colour: '#58b39c'},
  {name: 'polling', colour: '#9a4f9e', dark: true},
];
const TRANSFER = 4, CONTENTION = 5;

const sum = numbers => numbers.reduce((a, b) => a + b, 0);
const most = numbers => numbers.reduce((a, b) => Math.max(a, b), 0);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const digits = (value, count = 4) => String(Number(value.toPrecision(count)));
const integer = value => Math.round(value).toLocaleString('en-US');
const counted = (count, noun) => `${integer(count)} ${noun}${count === 1 ? '' : 's'}`;

function timeUnit(seconds) {
  if (seconds >= 1 || seconds === 0) return [1, 's'];
  return seconds >= 1e-3 ? [1e-3, 'ms'] : seconds >= 1e-6 ? [1e-6, 'µs'] : [1e-9, 'ns'];
}

function duration(seconds, count = 4) {
  const [unit, name] = timeUnit(Number(seconds.toPrecision(count)));
  return `${digits(seconds / unit, count)} ${name}`;
}

function scaled(value, units) {
  let unit = 0;
  for (; Math.abs(value) >= 999.5 && unit + 1 < units.length; ++unit) value /= 1000;
  return digits(value, 3) + units[unit];
}
const size = bytes => scaled(bytes, [' B', ' kB', ' MB', ' GB', ' TB', ' PB']);
const amount = value => scaled(value, ['', 'k', 'M', 'G', 'T', 'P']);

function share(part, whole) {
  const percent = whole > 0 ? 100 * part / whole : 0;
  return percent.toFixed((percent >= 0.05 && percent < 9.95) || (percent > 99.5 && percent < 99.95) ? 1 : 0) + '%';
}

const groupCount = Math.ceil(run.ranks / run.groupSize);
const membersOf = group => Math.min(run.groupSize, run.ranks - group * run.groupSize);
const ranksText = (first, count) => count === 1 ? `rank ${first}` : `ranks ${first} to ${first + count - 1}`;
const groupText = group => ranksText(group * run.groupSize, membersOf(group));

// Strings among the children become text nodes, which is what keeps users' names from being markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function tooltip(node, describe) {
  const tip = $('tip');
  node.addEventListener('pointermove', event => {
    const box = node.getBoundingClientRect();
    const text = event.buttons ? '' : describe(event.clientX - box.left, event.clientY - box.top);
    tip.hidden = !text;
    if (!text) return;
    tip.textContent = text;
    tip.style.left = tip.style.top = 0;
    tip.style.left = Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)) + 'px';
    tip.style.top = Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 4) + 'px';
  });
  node.addEventListener('pointerleave', () => { tip.hidden = true; });
}

function partsText(parts, divisor = 1) {
  const describe = (seconds, part) =>
    `${PARTS[part].name}: ${duration(seconds / divisor)} (${share(seconds, sum(parts))})`;
  return parts.map((seconds, part) => seconds > 0 ? describe(seconds, part) : '').filter(Boolean).join('\n');
}

// As wide as the parts are of `full`.
function bar(parts, full, {divisor = 1, labelled = false} = {}) {
  const node = element('div', 'bar');
  parts.forEach((seconds, part) => {
    if (!(seconds > 0)) return;
    const name = seconds > full * 0.014 * (PARTS[part].name.length + 1) ? PARTS[part].name + ' ' : '';
    const piece = element('span', '', labelled && seconds > full * 0.04 ? name + share(seconds, full) : '');
    piece.style.width = 100 * seconds / full + '%';
    piece.style.background = PARTS[part].colour;
    piece.style.color = PARTS[part].dark ? '#fff' : INK;
    node.append(piece);
  });
  tooltip(node, () => partsText(parts, divisor));
  return node;
}

// Each column is a heading, a class and a function that gives the cell of a row.
function table(host, columns, rows, shown = 8) {
  const cells = row => columns.map(([, kind, cell]) => element('td', kind, ...[cell(row)].flat()));
  const head = element('tr', '', ...columns.map(([heading, kind]) => element('th', kind, heading)));
  const body = rows.slice(0, shown).map(row => element('tr', '', ...cells(row)));
  host.replaceChildren(element('table', '', head, ...body));
  if (rows.length <= shown) return;
  const more = element('button', 'more', `Show ${rows.length - shown} more`);
  more.addEventListener('click', () => table(host, columns, rows, rows.length));
  host.append(more);
}

// Buttons of which one is pressed. The first is, to begin with.
function choice(actions) {
  const choose = chosen => {
    for (const id in actions) $(id).setAttribute('aria-pressed', id === chosen);
    actions[chosen]();
  };
  for (const id in actions) $(id).addEventListener('click', () => choose(id));
  choose(Object.keys(actions)[0]);
}

// Clears a canvas and gives a pen that works in CSS pixels.
function surface(canvas, height) {
  canvas.style.height = height + 'px';
  const width = canvas.clientWidth;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = '11.5px ' + getComputedStyle(document.body).fontFamily;
  return [pen, width];
}

function write(pen, text, x, y, align) {
  pen.fillStyle = SOFT;
  pen.textAlign = align;
  pen.textBaseline = 'middle';
  pen.fillText(text, x, y);
}

function writeUpward(pen, text, x, y) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(-Math.PI / 2);
  write(pen, text, 0, 0, 'center');
  pen.restore();
}

function multiples(step, low, high) {
  const values = [];
  for (let i = Math.ceil(low / step - 1e-9); i * step <= high + step * 1e-9; ++i) values.push(i * step || 0);
  return values;
}

function roundStep(span, count) {
  const power = 10 ** Math.floor(Math.log10(span / count));
  return power * [1, 2, 5, 10].find(factor => span / (power * factor) <= count * (1 + 1e-9));
}

// Ranks from `low` up to `high`, in powers of two, at most `count` of them.
const rankTicks = (low, high, count) =>
  multiples(2 ** Math.max(0, Math.ceil(Math.log2((high - low) / Math.max(count, 1)))), low, high - 1);

const figuresToRedraw = [];
function keepDrawn(draw) {
  figuresToRedraw.push(draw);
  draw();
}
addEventListener('resize', () => figuresToRedraw.forEach(draw => draw()));
/* )embedded" /**/
