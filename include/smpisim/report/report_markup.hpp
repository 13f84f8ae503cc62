// The markup of a run's report. Its policy lets the page load nothing, and its scripts set text and never markup.
#pragma once

#include <string_view>

namespace smpisim::page {

inline constexpr std::string_view before_style = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>smpisim report</title>
<style>
)html";

inline constexpr std::string_view after_style = R"html(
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

inline constexpr std::string_view after_data = "</script>\n<script>\n'use strict';";

inline constexpr std::string_view after_script = "</script>\n</body>\n</html>\n";

}  // namespace smpisim::page
