// The report's markup and style. Its policy lets the page load nothing, and its scripts set text and never markup.
#pragma once

#include <string_view>

namespace smpisim::page {

inline constexpr std::string_view opening = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>smpisim report</title>
<style>
:root { --ink: #1b1f24; --soft: #5b6470; --rule: #d9dde3; --faint: #f3f5f7; }
* { box-sizing: border-box; print-color-adjust: exact; }
[hidden] { display: none !important; }
body { margin: 0 auto; padding: 28px 32px 48px; max-width: 1120px; color: var(--ink); background: #fff;
       font: 14px/1.45 system-ui, "Segoe UI", Helvetica, Arial, sans-serif; font-variant-numeric: tabular-nums; }
header { display: flex; justify-content: space-between; align-items: flex-end; gap: 24px;
         padding-bottom: 10px; border-bottom: 2px solid var(--ink); }
h1 { margin: 0; font-size: 22px; font-weight: 600; overflow-wrap: anywhere; }
h2 { margin: 0; font-size: 16px; font-weight: 600; }
h3 { margin: 0 0 4px; font-size: 13px; font-weight: 600; overflow-wrap: anywhere; }
#makespan { font-size: 28px; font-weight: 600; line-height: 1.15; }
.result { text-align: right; white-space: nowrap; }
.soft, figcaption { color: var(--soft); font-size: 12.5px; }
section { margin-top: 28px; break-inside: avoid; }
#verdict { margin: 16px 0 14px; font: 16.5px/1.5 Charter, Georgia, "Times New Roman", serif; overflow-wrap: anywhere; }
#warning { padding: 8px 12px; border-left: 3px solid #c4321c; background: #fdf2ef; overflow-wrap: anywhere; }
.head { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 14px; margin-bottom: 8px; }
.head h2 { margin-right: auto; }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)); gap: 20px 40px; }
.columns > * { min-width: 0; }
figure { margin: 0; }
figcaption { margin-top: 4px; }
canvas { display: block; width: 100%; }
#timeline { cursor: crosshair; touch-action: pan-y; user-select: none; }
#selection { position: absolute; border: 1px solid var(--ink); background: #1b1f2422; pointer-events: none; }
.split { display: grid; grid-template-columns: max-content 1fr; gap: 5px 12px; align-items: center; font-size: 13px; }
.bar { display: flex; height: 11px; }
.bar span { overflow: hidden; white-space: nowrap; }
.split .bar { height: 24px; font-size: 12.5px; line-height: 24px; text-align: center; }
#legend { display: flex; flex-wrap: wrap; gap: 2px 16px; grid-column: 2; font-size: 12.5px; }
.swatch { display: inline-block; width: 10px; height: 10px; margin-right: 5px; }
table { width: 100%; border-collapse: collapse; font-size: 13px; }
th { border-bottom: 1px solid var(--ink); color: var(--soft); font-size: 12px; font-weight: 500; text-align: left; }
td { border-bottom: 1px solid var(--rule); overflow-wrap: anywhere; }
th, td { padding: 3px 12px 3px 0; }
th:last-child, td:last-child { padding-right: 0; }
.number { text-align: right; white-space: nowrap; }
.graphic { width: 30%; }
.line { color: var(--soft); font: 12px ui-monospace, Menlo, Consolas, monospace; }
.spaced { margin-top: 18px; }
button { padding: 2px 9px; border: 1px solid var(--rule); border-radius: 3px; background: #fff; color: inherit;
         font: inherit; font-size: 12.5px; cursor: pointer; }
button:hover { background: var(--faint); }
button[aria-pressed="true"] { border-color: var(--ink); background: var(--ink); color: #fff; }
button.more { margin-top: 6px; }
label { font-size: 12.5px; white-space: nowrap; }
#tip { position: fixed; z-index: 1; max-width: 420px; padding: 6px 9px; border-radius: 3px; background: var(--ink);
       color: #fff; font-size: 12.5px; white-space: pre-line; overflow-wrap: anywhere; pointer-events: none; }
#facts { display: grid; grid-template-columns: max-content 1fr; gap: 2px 16px; margin: 8px 0 0; font-size: 13px; }
#facts dt { color: var(--soft); }
#facts dd { margin: 0; overflow-wrap: anywhere; }
@media print { button, label, .hint { display: none; } body { padding: 0; } }
</style>
</head>
<body>
<header>
  <div><h1 id="title"></h1><div class="soft" id="subtitle"></div></div>
  <div class="result"><div id="makespan"></div><div class="soft" id="outcome"></div></div>
</header>
<noscript><p>This report needs JavaScript to draw itself. It loads nothing from anywhere.</p></noscript>
<p id="verdict"></p>
<p id="warning" hidden></p>
<main id="figures">
<div class="split">
  <span>Critical path</span><div id="path-split"></div>
  <span>Average rank</span><div id="rank-split"></div>
  <div id="legend"></div>
</div>
<section>
  <div class="head">
    <h2>Timeline</h2>
    <label><input type="checkbox" id="show-path" checked> critical path</label>
    <label><input type="checkbox" id="show-arrows"> messages</label>
    <span>
      <button id="earlier" aria-label="Earlier">&larr;</button> <button id="later" aria-label="Later">&rarr;</button>
      <button id="zoom-in" aria-label="Zoom in">+</button> <button id="zoom-out" aria-label="Zoom out">&minus;</button>
      <button id="reset">Whole run</button>
    </span>
  </div>
  <figure>
    <canvas id="timeline" tabindex="0" role="img" aria-label="What each rank does over time"></canvas>
    <figcaption><span id="view"></span>
      <span class="hint">Drag a box or use Ctrl and the wheel to zoom; drag with Shift to pan.</span></figcaption>
  </figure>
</section>
<section>
  <div class="head"><h2>Critical path</h2></div>
  <div class="columns">
    <div><h3>Source lines</h3><div id="path-lines"></div></div>
    <div>
      <h3>Estimated gains</h3><div id="estimates"></div>
      <div class="soft">First-order estimates: they hold while the critical path stays the same.</div>
      <div id="path-links-part"><h3 class="spaced">Links</h3><div id="path-links"></div></div>
    </div>
  </div>
</section>
<section>
  <div class="head">
    <h2>Profile</h2>
    <span><button id="by-call">By call</button> <button id="by-line">By line</button></span>
  </div>
  <div id="profile"></div>
  <div class="columns spaced">
    <figure><h3>Time by rank</h3><canvas id="by-rank" role="img" aria-label="Time by rank"></canvas>
      <figcaption id="imbalance"></figcaption></figure>
    <div id="algorithms-part"><h3>Collective algorithms</h3><div id="algorithms"></div></div>
  </div>
</section>
<section class="columns" id="network">
  <figure>
    <div class="head">
      <h2>Traffic</h2>
      <span><button id="by-bytes">Bytes</button> <button id="by-messages">Messages</button></span>
    </div>
    <canvas id="matrix" role="img" aria-label="Traffic from rank to rank"></canvas>
    <figcaption id="matrix-caption"></figcaption>
  </figure>
  <figure id="links-part">
    <div class="head"><h2>Busiest links</h2></div>
    <div id="links"></div>
    <figcaption>From idle to full bandwidth, as if each transfer kept an even rate.</figcaption>
  </figure>
</section>
<section id="counters-part"><div class="head"><h2>Counters</h2></div><div class="columns" id="counters"></div></section>
</main>
<section><h2>Assumptions</h2><dl id="facts"></dl></section>
<div id="selection" hidden></div>
<div id="tip" hidden></div>
<script type="application/json" id="data">)html";

inline constexpr std::string_view between = "</script>\n<script>\n'use strict';";

inline constexpr std::string_view closing = "</script>\n</body>\n</html>\n";

}  // namespace smpisim::page
