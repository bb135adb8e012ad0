// The article's layout. All of its words come from text.json, which manuscript.py writes.
#let article = json("text.json")
#let accent = rgb("#0b5fa5")

#set document(title: article.title, author: article.author, date: none)
#set page(paper: "a4", margin: (x: 2.3cm, y: 2.2cm), numbering: "1")
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", region: "gb")
#set par(justify: true, leading: 0.6em, spacing: 0.95em)
#set heading(numbering: "1")
#set math.equation(numbering: "(1)")
#show heading: set text(size: 12.5pt, fill: accent)
#show heading: set block(above: 1.5em, below: 0.8em)
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.caption: it => align(left, text(size: 9pt)[
  #strong[#it.supplement #context it.counter.display().] #it.body
])

#let prose(pieces) = for (kind, piece) in pieces {
  if kind == "text" {
    piece.replace("'", "’")
  } else if kind == "mention" {
    ref(label(piece))
  } else {
    math.equation(block: true, eval(piece, mode: "math"))
  }
}

#let plain(words) = prose((("text", words),))

#let cell(one, is-number) = {
  let ours = if one.strong { strong(plain(one.text)) } else { plain(one.text) }
  let theirs = "[" + one.published + "]"
  let parts = (if one.text != "" { ours }, if one.published != "" { theirs })
  parts.filter(part => part != none).map(part => if is-number { box(part) } else { part }).join(" ")
}

// Where a table has several labels, the first is said once for each block of rows.
#let rows-of(sheet) = for (number, row) in sheet.rows.enumerate() {
  let repeats = sheet.labels > 1 and number > 0 and row.first() == sheet.rows.at(number - 1).first()
  if sheet.labels > 1 and number > 0 and not repeats { (table.hline(stroke: 0.3pt),) }
  for (place, (one, column)) in row.zip(sheet.columns).enumerate() {
    (if place == 0 and repeats [] else { cell(one, column.numeric) },)
  }
}

#let tabulate(sheet) = {
  set text(size: calc.min(8.8, 960 / sheet.characters) * 1pt, hyphenate: false)
  set par(justify: false, leading: 0.45em)
  table(
    columns: sheet.columns.len(),
    align: sheet.columns.map(column => top + if column.numeric { right } else { left }),
    stroke: none,
    inset: (x: 0.45em, y: 0.36em),
    table.hline(stroke: 0.7pt),
    table.header(
      ..sheet.groups.map(((name, span)) => table.cell(
        colspan: span, align: center, stroke: if name != "" { (bottom: 0.3pt) }, name,
      )),
      ..sheet.columns.map(column => emph(plain(column.name))),
    ),
    table.hline(stroke: 0.4pt),
    ..rows-of(sheet),
    table.hline(stroke: 0.7pt),
  )
}

#let exhibit(one) = [#figure(
  if "sheet" in one { tabulate(one.sheet) } else { image(one.id + ".pdf") },
  caption: [#strong(plain(one.title + ".")) #plain(one.caption)],
  placement: auto,
)#label(one.id)]

#block(below: 1.4em)[
  #set par(justify: false)
  #text(fill: accent, smallcaps[Replication])

  #text(size: 19pt, weight: "bold", hyphenate: false, article.title)

  #article.author
]

#if article.notice != "" { block(fill: rgb("#fdf1d3"), inset: 0.8em, width: 100%, plain(article.notice)) }

#prose(article.summary)

#heading(numbering: none)[Findings]

#if article.findings == () [This run has no findings.]
#for (question, answer, words) in article.findings [
  #strong(plain(question + " " + answer)) #plain(words)

]
#text(size: 9pt, plain(article.small_print))

#for section in article.sections {
  heading(plain(section.title))
  for pieces in section.paragraphs { prose(pieces) + parbreak() }
  section.exhibits.map(exhibit).join()
}

#text(size: 9pt)[Every number, table and figure here is drawn from one run, whose master seed is #article.seed.]

#if article.bibliography != none {
  place.flush()
  set text(size: 9pt)
  bibliography(article.bibliography, title: "References")
}
