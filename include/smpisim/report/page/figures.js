/* The report's tables and its figures other than the timeline, and the code that puts the page together.
   The end of this comment and the last line let page.hpp include the file as a string. *\
/ R"embedded( */
const callCell = ([call, line]) => [call + ' ', element('span', 'line', line)];

function showHeading() {
  document.title = run.title + ' - smpisim';
  $('title').textContent = run.title;
  $('subtitle').textContent = `${counted(run.ranks, 'rank')}, ${counted(run.messages, 'message')}`;
  $('makespan').textContent = duration(run.makespan);
  $('outcome').textContent = run.completed ? 'predicted time' : 'until the run stopped';
  $('verdict').textContent = run.verdict.join(' ');
  $('warning').textContent = `Warning: ${run.warning}.`;
  $('warning').hidden = !run.warning;
  for (const [label, text] of [...run.facts, ['simulator', 'smpisim ' + run.version]]) {
    $('facts').append(element('dt', '', label), element('dd', '', text));
  }
}

function showSplit() {
  $('path-split').append(bar(run.path.parts, run.makespan, {labelled: true}));
  $('rank-split').append(bar(run.profile.parts, sum(run.profile.parts), {labelled: true, divisor: run.ranks}));
  PARTS.forEach(({name, colour}, part) => {
    if (!run.path.parts[part] && !run.profile.parts[part]) return;
    const swatch = element('span', 'swatch');
    swatch.style.background = colour;
    $('legend').append(element('span', '', swatch, name));
  });
}

// The columns for rows whose parts are given by `partsOf`.
function timeColumns(rows, partsOf, whole, divisor = 1) {
  const longest = most(rows.map(row => sum(partsOf(row))));
  return [
    [divisor > 1 ? 'time per rank' : 'time', 'number', row => duration(sum(partsOf(row)) / divisor)],
    ['share', 'number', row => share(sum(partsOf(row)), whole)],
    ['', 'graphic', row => bar(partsOf(row), longest, {divisor})],
  ];
}

function showPath() {
  const {lines, links, estimates} = run.path;
  table($('path-lines'), [['call', '', callCell], ...timeColumns(lines, row => row[2], run.makespan)], lines, 10);
  table($('estimates'), [
    ['with', '', row => row[0]],
    ['saves', 'number', row => duration(row[1], 3)],
    ['share', 'number', row => share(row[1], run.makespan)],
  ], estimates);
  const partsOf = row => PARTS.map((_, part) => part === TRANSFER ? row[1] : part === CONTENTION ? row[2] : 0);
  table($('path-links'), [['link', '', row => row[0]], ...timeColumns(links, partsOf, run.makespan)], links, 4);
  $('path-links-part').hidden = !links.length;
}

// A stack of values for each group of ranks, as the mean of its members.
function drawByRank(canvas, stacks, colours, text, height) {
  const LEFT = 62, TOP = 8, BOTTOM = 36, plot = height - TOP - BOTTOM;
  const means = stacks.map((stack, group) => stack.map(value => value / membersOf(group)));
  const top = most(means.map(sum)) || 1;
  keepDrawn(() => {
    const [pen, width] = surface(canvas, height);
    const x = rank => LEFT + (width - LEFT) * rank / run.ranks, y = value => TOP + plot * (1 - value / top);
    const snap = at => Math.round(at * devicePixelRatio) / devicePixelRatio;
    for (const value of multiples(roundStep(top, 5), 0, top)) {
      write(pen, value ? text(value) : '0', LEFT - 6, y(value), 'right');
      pen.fillStyle = RULE;
      pen.fillRect(LEFT - 3, Math.round(y(value)), width, 1);
    }
    means.forEach((stack, group) => {
      const left = snap(x(group * run.groupSize)), right = snap(x(group * run.groupSize + membersOf(group)));
      let below = 0;
      stack.forEach((value, layer) => {
        pen.fillStyle = colours[layer];
        pen.fillRect(left, y(below + value), right - left - (right - left > 6), y(below) - y(below + value));
        below += value;
      });
    });
    for (const rank of rankTicks(0, run.ranks, (width - LEFT) / 48)) {
      write(pen, rank, x(rank + 0.5), y(0) + 12, 'center');
    }
    write(pen, 'rank', (LEFT + width) / 2, y(0) + 28, 'center');
  });
  tooltip(canvas, x => {
    const group = Math.floor((x - LEFT) / (canvas.clientWidth - LEFT) * run.ranks / run.groupSize);
    if (!means[group]) return '';
    return groupText(group) + '\n' + (colours.length > 1 ? partsText(means[group]) : integer(means[group][0]));
  });
}

function showProfile() {
  const {parts, calls, lines, groups, algorithms, imbalance: [busiest, longest, mean]} = run.profile;
  const list = rows => () => table($('profile'), [
    ['call', '', callCell],
    ['calls', 'number', row => integer(row[3])],
    ['bytes', 'number', row => row[4] ? size(row[4]) : ''],
    ...timeColumns(rows, row => row[2], sum(parts), run.ranks),
  ], rows);
  choice({'by-call': list(calls), 'by-line': list(lines)});
  table($('algorithms'), [
    ['call', '', callCell],
    ['algorithm', '', row => row[2]],
    ['size', 'number', row => row[3]],
    ['calls', 'number', row => integer(row[4])],
  ], algorithms);
  $('algorithms-part').hidden = !algorithms.length;
  drawByRank($('by-rank'), groups, PARTS.map(part => part.colour), duration, 210);
  $('imbalance').textContent = mean > 0 && run.ranks > 1
    ? `Rank ${busiest} computes longest: ${duration(longest)}, or ${digits(longest / mean, 3)} times the average.` : '';
}

// From pale yellow through blue to near black, for a fraction from 0 to 1.
function shade(fraction) {
  const STOPS = [[237, 244, 190], [127, 205, 187], [36, 146, 192], [36, 70, 156], [12, 28, 80]];
  const at = clamp(fraction, 0, 1) * (STOPS.length - 1), low = Math.min(Math.floor(at), STOPS.length - 2);
  return `rgb(${STOPS[low].map((value, i) => Math.round(value + (STOPS[low + 1][i] - value) * (at - low)))})`;
}

function drawScale(pen, left, top, height, labels) {
  for (let y = 0; y < height; ++y) {
    pen.fillStyle = shade(1 - y / height);
    pen.fillRect(left, top + y, 10, 1.5);
  }
  write(pen, labels[1], left + 15, top + 6, 'left');
  write(pen, labels[0], left + 15, top + height - 6, 'left');
}

function showTraffic() {
  const LEFT = 58, TOP = 6, RIGHT = 84, canvas = $('matrix'), cells = new Map();
  for (let i = 0; i < run.traffic.length; i += 3) cells.set(run.traffic[i], run.traffic.slice(i + 1, i + 3));
  let measure = 0, side = 0;
  function draw() {
    side = clamp(canvas.clientWidth - LEFT - RIGHT, 100, 400);
    const [pen] = surface(canvas, TOP + side + 38);
    const values = [...cells.values()].map(cell => cell[measure]).filter(Boolean);
    const high = most(values), low = values.reduce((a, b) => Math.min(a, b), high / 10);
    const edge = group => Math.round(side * group / groupCount * devicePixelRatio) / devicePixelRatio;
    const extent = group => Math.max(edge(group + 1) - edge(group), 1);
    for (const [cell, {[measure]: value}] of cells) {
      const from = Math.floor(cell / groupCount), to = cell % groupCount;
      pen.fillStyle = !value ? RULE : shade(Math.log(value / low) / Math.log(high / low));
      pen.fillRect(LEFT + edge(to), TOP + edge(from), extent(to), extent(from));
    }
    pen.strokeStyle = RULE;
    pen.strokeRect(LEFT - 0.5, TOP - 0.5, side + 1, side + 1);
    for (const rank of rankTicks(0, run.ranks, side / 44)) {
      const at = side * (rank + 0.5) / (groupCount * run.groupSize);
      write(pen, rank, LEFT + at, TOP + side + 12, 'center');
      write(pen, rank, LEFT - 6, TOP + at, 'right');
    }
    write(pen, 'receiver', LEFT + side / 2, TOP + side + 29, 'center');
    writeUpward(pen, 'sender', 7, TOP + side / 2);
    drawScale(pen, LEFT + side + 12, TOP, side, [low, high].map(measure ? amount : size));
  }
  figuresToRedraw.push(draw);
  const by = chosen => () => {
    measure = chosen;
    draw();
  };
  choice({'by-bytes': by(0), 'by-messages': by(1)});
  $('matrix-caption').textContent = 'On a logarithmic scale, with the messages inside collectives' +
    (run.groupSize > 1 ? `, between groups of ${run.groupSize} ranks.` : '.');
  tooltip(canvas, (x, y) => {
    const [to, from] = [x - LEFT, y - TOP].map(at => Math.floor(at / side * groupCount));
    const cell = to >= 0 && to < groupCount && cells.get(from * groupCount + to);
    if (!cell) return '';
    return `from ${groupText(from)}\nto ${groupText(to)}\n${size(cell[0])} in ${counted(cell[1], 'message')}`;
  });
}

function showLinks() {
  const {rows, width: step} = run.links;
  const strips = new Map(rows.map(row => [row, element('canvas', '')]));
  table($('links'), [
    ['link', '', row => row[0]],
    ['bytes', 'number', row => size(row[1])],
    ['use', 'number', row => share(row[2], run.makespan)],
    ['over time', 'graphic', row => strips.get(row)],
  ], rows, rows.length);
  $('links-part').hidden = !rows.length;
  for (const [[name, , , percents], canvas] of strips) {
    keepDrawn(() => {
      const HEIGHT = 18, [pen, width] = surface(canvas, HEIGHT), across = width * step / run.makespan;
      pen.fillStyle = '#f3f5f7';
      pen.fillRect(0, 0, width, HEIGHT);
      percents.forEach((percent, bin) => pen.rect(bin * across, HEIGHT, across, -HEIGHT * percent / 100));
      pen.fillStyle = PARTS[TRANSFER].colour;
      pen.fill();
    });
    tooltip(canvas, x => {
      const time = x / canvas.clientWidth * run.makespan;
      return `${name}\n${percents[Math.floor(time / step)] ?? 0}% at ${duration(time, 3)}`;
    });
  }
}

function showCounters() {
  $('counters-part').hidden = !run.counters.length;
  const canvases = run.counters.map(([name, sums]) => {
    const canvas = element('canvas', '');
    const caption = element('figcaption', '', `${integer(sum(sums))} in all, in the ranks' own code.`);
    $('counters').append(element('figure', '', element('h3', '', name), canvas, caption));
    return canvas;
  });
  run.counters.forEach(([, sums], i) => {
    drawByRank(canvases[i], sums.map(value => [value]), [PARTS[0].colour], amount, 150);
  });
}

showHeading();
$('figures').hidden = !(run.makespan > 0 && run.ranks > 0);
if (!$('figures').hidden) {
  showSplit();
  showPath();
  showProfile();
  $('network').hidden = !run.traffic.length;
  showLinks();
  showTraffic();
  showCounters();
  $('show-arrows').parentNode.hidden = !run.arrows.length;
  $('show-arrows').checked = run.arrows.length > 0 && run.arrows.length <= 4 * 200;
  const timeline = new Timeline($('timeline'));
  figuresToRedraw.push(() => timeline.draw());
  figuresToRedraw.forEach(draw => draw());  // the page may have gained a scroll bar by now
}
/* )embedded" /**/
