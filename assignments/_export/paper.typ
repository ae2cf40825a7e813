#let horizontalrule = line(length: 100%, stroke: 0.5pt)

#let paper(title: "", student: "", variant: "", terms: "", warning: none, lang: "en", fonts: (), body) = {
  set document(title: title, date: auto)
  set text(lang: lang, font: fonts, size: 11pt)
  show raw: set text(font: ("DejaVu Sans Mono", ..fonts))
  show math.equation: set text(font: ("New Computer Modern Math", ..fonts))
  // Pandoc puts spaces around the bars of |x|, which Typst would keep.
  show sym.bar.v: bar => math.class("normal", bar)
  set math.mat(column-gap: 0.9em)
  set table(stroke: 0.4pt + luma(150))
  set page(
    paper: "a4",
    margin: (x: 2cm, top: 2.2cm, bottom: 2cm),
    // Loose sheets can be put back together by their header.
    header: text(9pt, grid(columns: (1fr, auto), gutter: 1em, student, variant)),
    footer: context text(9pt, [#warning #h(1fr) #counter(page).display("1 / 1", both: true)]),
  )
  // A formula wider than the page shrinks to fit, where it would be cut off.
  show math.equation.where(block: true): formula => layout(room => {
    let width = measure(formula).width
    let fitted = scale(calc.min(1, room.width / width) * 100%, reflow: true, box(width: width, formula))
    block(width: 100%, align(center, fitted))
  })
  text(17pt, weight: "bold", title)
  if warning != none { block(fill: luma(225), inset: 7pt, width: 100%, strong(warning)) }
  block(grid(columns: (1fr, auto), gutter: 1em, text(13pt, student), align(horizon, terms)))
  line(length: 100%, stroke: 0.8pt)
  body
}

// A question stays on one page if it is `kept` and can.
#let question(title, points, kept, body) = layout(room => {
  let whole = [#block(sticky: true, [#strong(title) #h(1fr) #points]) #body]
  block(breakable: not kept or measure(whole, width: room.width).height > 0.7 * room.height, width: 100%, whole)
  v(1.2em)
})

#let subheading(body) = block(sticky: true, above: 1.3em, emph(body))

#let option(letter, mark: circle(radius: 0.38em, stroke: 0.6pt), body) = grid(
  columns: (auto, auto, 1fr),
  column-gutter: 0.6em,
  [#mark], [(#letter)], body,
)

#let boxes(rows, columns) = block(breakable: false, grid(
  columns: (calc.min(3.2cm, 16cm / columns),) * columns,
  rows: (0.9cm,) * rows,
  stroke: 0.6pt,
  ..([],) * (rows * columns),
))

#let space(height) = rect(width: 100%, height: height, stroke: 0.6pt)

#let small(body) = text(9.5pt, body)

#let answer(body) = block(fill: luma(240), inset: 7pt, width: 100%, breakable: false, body)
