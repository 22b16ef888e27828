// Lays out document.json, which pdf.py writes. Its strings are only ever shown, never evaluated.
#let data = json("document.json")
#let muted = luma(60)
#set document(title: data.title)
#set page(paper: "a4", margin: (x: 57.6pt, top: 52pt, bottom: 60pt), numbering: "1")
#set text(font: "Libertinus Serif", size: 11pt, lang: data.language)
#set par(leading: 0.6em, spacing: 0.85em)
#show heading: set block(above: 1.4em, below: 0.7em)
#show heading.where(level: 1): set text(size: 16pt)
#show heading.where(level: 2): set text(size: 13pt)
#show heading.where(level: 3): set text(size: 11pt)

#let formula(node) = {
  let (kind, content, parts) = node
  if kind in ("letter", "sign") and content != "" { return [#symbol(content)] }
  if kind == "function" { return math.op(content) }
  if kind in ("number", "words") { return math.upright(content) }
  if kind == "gap" { return h(0.5em) }
  if kind == "matrix" and content == "&" {
    let lines = parts.map(row => (row.at(2).map(formula).join($&$.body),))
    return math.mat(delim: none, row-gap: 0.5em, ..lines.map(line => line.map(math.display)))
  }
  if kind == "matrix" { return math.mat(delim: none, ..parts.map(row => row.at(2).map(formula))) }
  let inner = parts.map(formula)
  let optional(k) = if parts.at(k) != ("row", "", ()) { inner.at(k) }
  if kind in ("scripts", "limits") {
    let base = if kind == "limits" { math.limits(inner.at(0)) } else { inner.at(0) }
    math.attach(base, b: optional(1), t: optional(2))
  } else if kind == "fraction" { math.frac(..inner) }
  else if kind == "root" { math.root(optional(1), inner.at(0)) }
  else if kind == "accent" { math.accent(inner.at(0), content) }
  else if kind == "bold" { math.bold(inner.sum(default: [])) }
  else if kind == "brackets" {
    let (left, right) = content.codepoints().map(end => if end == " " [] else [#symbol(end)])
    math.lr(left + inner.sum(default: []) + right)
  } else { inner.sum(default: []) }
}

// Only a formula within a paragraph is broken into lines.
#let displayed(body) = layout(room => {
  let whole = math.equation(body, block: true)
  if measure(whole).width <= room.width { whole } else {
    set par(justify: false)
    block(width: 100%, align(center, math.equation(math.display(body))))
  }
})

#let runs(line) = for run in line {
  if type(run) == str { run }
  else if "formula" in run {
    if run.display { displayed(formula(run.formula)) } else { math.equation(formula(run.formula)) }
  }
  else {
    let body = if run.script == "sub" { sub(run.text) }
      else if run.script == "sup" { super(run.text) } else { run.text }
    set text(fill: muted) if run.muted
    set text(weight: "bold") if run.bold
    set text(style: "italic") if run.italic
    body
  }
}

// The columns of a large table come as one cell of many lines each, which is ten times cheaper.
#let part(it) = block(breakable: it.long, above: 0.7em, below: 0.7em, {
  set text(size: it.size * 1pt, top-edge: 0.75em, bottom-edge: -0.25em)
  set par(leading: if it.size > 8 { 0.35em } else { 0.2em })
  table(
    columns: it.widths.map(width => width * 1pt),
    align: it.numeric.map(numeric => if numeric { right } else { left }),
    inset: (x, _) => (y: 0.2em, ..if it.numeric.at(x) { (left: 0pt, right: it.padding * 1pt) }
      else { (left: it.padding * 1pt, right: 0pt) }),
    stroke: none,
    table.hline(stroke: 0.7pt),
    ..if it.headers != () {
      (table.header(..it.headers.map(name => table.cell(align: bottom, strong(name))),
        table.hline(stroke: 0.4pt)),)
    },
    ..it.cells,
    table.hline(stroke: 0.7pt),
  )
})

#let picture(it) = {
  let unit = 0.75pt * it.at("share", default: 1)
  image(it.file, width: it.width * unit, height: it.height * unit)
}

#let shown(it) = align(center, {
  if it.kind == "picture" { picture(it) }
  else if it.kind == "table" { it.parts.map(part).join() }
  else {
    it.drawings.map(each => box(inset: (x: 4pt), grid(
      align: center, row-gutter: 4pt, picture(each), text(size: 9.5pt, each.name),
    ))).join()
  }
})

#let caption(it) = align(center, block(inset: (x: 6pt), {
  set align(left)
  set text(size: 10pt)
  set par(leading: 0.5em, spacing: 0.5em)
  par(if it.label != "" { strong(it.label) + " " } + runs(it.caption))
  if it.note != "" { par(text(size: 9pt, fill: muted, it.note)) }
}))

// A table's caption stands above it, and a figure's below.
#let halves(it) = {
  let both = (shown(it.content), caption(it))
  if it.content.kind == "table" { both.rev() } else { both }
}

#let item(it) = {
  if it.kind == "title" {
    align(center, {
      if it.course != "" { block(below: 1em, text(size: 12pt, it.course)) }
      block(text(size: 20pt, weight: "bold", it.text))
      block(above: 1.2em, it.facts.map(box).join(h(1.5em, weak: true)))
    })
    block(below: 1.4em, line(length: 100%, stroke: 0.5pt))
  } else if it.kind == "heading" {
    heading(level: it.level, it.text)
  } else if it.kind == "page" {
    pagebreak(weak: true)
  } else if it.kind == "words" {
    set text(size: 9.5pt) if it.small
    block(sticky: it.lead != "", par(if it.lead != "" { strong(it.lead) + " " } + it.text))
  } else if it.kind == "prose" {
    set par(justify: true, spacing: 1.1em)
    for line in it.lines { runs(line) + parbreak() }
  } else if it.kind == "working" {
    set text(size: 10pt)
    block(inset: (left: 12pt), for line in it.lines { par(hanging-indent: 2em, runs(line)) })
  } else if it.kind == "figure" {
    let (first, second) = halves(it)
    block(width: 100%, above: 1.3em, below: 1.3em, breakable: it.long,
      block(width: 100%, sticky: true, below: 0.7em, first) + second)
  } else if it.kind == "pair" {
    let (left, right) = it.figures.map(halves)
    block(above: 1.3em, below: 1.3em, breakable: false, grid(
      columns: (1fr, 1fr), column-gutter: 12pt, row-gutter: 0.7em,
      align: (_, y) => if y == 0 { bottom } else { top },
      left.at(0), right.at(0), left.at(1), right.at(1),
    ))
  } else if it.kind == "together" {
    // What is somewhat too long for a page is set smaller. Only a far longer section is split.
    let body = it.blocks.map(item).join()
    let (width, height) = (480pt, 725pt)
    context {
      let fits(size) = measure(block(width: width / size, body)).height * size <= height
      let size = (100%, 90%, 80%, 70%, 60%).find(size => fits(size / 100%))
      if size == none { pagebreak(weak: true) + body } else {
        block(breakable: false, above: 1.6em,
          scale(size, reflow: true, block(width: width / (size / 100%), body)))
      }
    }
  } else { block(width: 100%, shown(it)) }
}

#let is-picture(it) = it.kind == "figure" and it.content.kind == "picture"

// Floating a figure would part it from its settings. Instead, where a page would end in a gap, its
// pictures shrink a little to make room for what comes next.
#let fitted(blocks) = {
  let (width, height, least) = (480pt, 729pt, 0.72)
  let tall(..items) = measure(block(width: width, items.pos().map(item).join())).height
  let shrunk(it, share) = if is-picture(it) { it + (content: it.content + (share: share)) } else { it }
  let (done, page, group) = ((), (), ())  // a group is what stays together
  let used = 0pt
  for it in blocks {
    group.push(it)
    if it.kind == "heading" or (it.kind == "words" and it.lead != "") { continue }
    let before = page.slice(calc.max(0, page.len() - 1))
    used += tall(..before, ..group) - tall(..before)
    let pictures = (page + group).filter(is-picture).map(each => each.content.height * 0.75pt)
    let share = 1 - (used + 2pt - height) / pictures.sum(default: 0.01pt)
    let breaks = it.kind in ("prose", "words", "working") or it.at("long", default: false)
    if used <= height { page += group }
    else if breaks {
      done += page + group.slice(0, -1)
      (page, used) = ((it,), 1pt * calc.rem(used / 1pt, height / 1pt) + 24pt)  // and a header again
    } else if share >= least {
      done += (page + group).map(each => shrunk(each, share))
      (page, used) = ((), 0pt)
    } else {
      done += page
      (page, used) = (group, tall(..group))
    }
    group = ()
  }
  done + page + group
}

// As a character, a place to break a long word would end up in the text that is searched or copied.
#show: body => if data.breaks { show "\u{200b}": box(); body } else { body }
#context {
  let flows = data.blocks.all(it => it.kind not in ("page", "together"))
  // Measuring keeps further layouts of every block, which a very long report has no memory for.
  let shrinks = data.blocks.any(is-picture) and data.blocks.len() <= 250
  for it in if flows and shrinks { fitted(data.blocks) } else { data.blocks } { item(it) }
}
