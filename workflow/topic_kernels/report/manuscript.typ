// The article's layout. All of its words come from text.json, which manuscript.py writes.
#let article = json("text.json")
#let accent = rgb("#0b5fa5")

#set document(title: article.title, author: article.author, date: none)
#set page(paper: "a4", margin: (x: 2.3cm, y: 2.2cm), numbering: "1")
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", region: "gb")
#set par(justify: true, leading: 0.6em, spacing: 0.95em)
#set table.cell(breakable: false)
#set heading(numbering: "1")
#set math.equation(numbering: "(1)")
#show heading: set text(size: 12.5pt, fill: accent)
#show heading: set block(above: 1.5em, below: 0.8em)
#show figure.where(kind: table): set figure.caption(position: top)
// A long table does not float, and runs on over the page.
#show figure.where(kind: table, placement: none): set block(breakable: true)
#show figure.caption: it => block(sticky: true, align(left, text(size: 9pt)[
  #strong[#it.supplement #context it.counter.display().] #it.body
]))

#let prose(pieces) = for (kind, piece) in pieces {
  if kind == "text" {
    piece.replace("'", "’")
  } else if kind == "objection" {
    highlight(fill: rgb("#fdd9c8"), strong(piece))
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

// Where a table has several labels, the first becomes a band across it, which saves a column.
#let banded(sheet) = if sheet.labels > 1 { 1 } else { 0 }

#let rows-of(sheet) = for (number, row) in sheet.rows.enumerate() {
  if banded(sheet) == 1 and (number == 0 or row.first() != sheet.rows.at(number - 1).first()) {
    (table.cell(colspan: row.len() - 1, fill: luma(240), plain(row.first().text)),)
  }
  row.zip(sheet.columns).slice(banded(sheet)).map(((one, column)) => cell(one, column.numeric))
}

// Columns of sentences share the room that the others leave, by their length.
#let widths-of(sheet) = range(banded(sheet), sheet.columns.len()).map(place => {
  let lengths = sheet.rows.map(row => row.at(place).text.len())
  if calc.max(0, ..lengths) > 25 { calc.pow(lengths.sum(), 0.6) * 1fr } else { auto }
})

#let tabulate(sheet) = {
  let columns = sheet.columns.slice(banded(sheet))
  set text(size: calc.min(8.5, 760 / sheet.characters) * 1pt, hyphenate: false)
  set par(justify: false, leading: 0.45em)
  table(
    columns: widths-of(sheet),
    align: columns.map(column => top + if column.numeric { right } else { left }),
    stroke: none,
    inset: (x: 0.45em, y: 0.3em),
    table.hline(stroke: 0.7pt),
    table.header(
      ..sheet.groups.enumerate().map(((place, (name, span))) => table.cell(
        colspan: span - if place == 0 { banded(sheet) } else { 0 },
        align: center,
        stroke: if name != "" { (bottom: 0.3pt) },
        name,
      )),
      ..columns.map(column => emph(plain(column.name))),
    ),
    table.hline(stroke: 0.4pt),
    ..rows-of(sheet),
    table.hline(stroke: 0.7pt),
  )
}

#let floats(one) = "sheet" not in one or one.sheet.rows.len() <= 20

#let exhibit(one) = [#figure(
  if "sheet" in one { tabulate(one.sheet) } else { image(one.id + ".pdf") },
  caption: [#strong(plain(one.title + ".")) #plain(one.caption)],
  placement: if floats(one) { auto },
)#label(one.id)]

#block(below: 1.4em)[
  #set par(justify: false)
  #text(fill: accent, smallcaps[Replication])

  #text(size: 19pt, weight: "bold", hyphenate: false, article.title)

  #article.author
]

#if article.notice != "" { block(fill: rgb("#fdf1d3"), inset: 0.8em, width: 100%, plain(article.notice)) }

#if article.summary != () {
  heading(numbering: none)[Abstract]
  prose(article.summary)
}

#if article.findings != () {
  heading(numbering: none)[What we found]
  for (title, words) in article.findings { strong(prose(title)) + prose(words) + parbreak() }
  text(size: 9pt, prose(article.small_print))
}

#for section in article.sections {
  if section == article.sections.last() { place.flush() }
  heading(plain(section.title))
  for (number, pieces) in section.paragraphs.enumerate() {
    prose(pieces) + parbreak()
    if number == 0 { section.exhibits.filter(floats).map(exhibit).join() }
  }
  section.exhibits.filter(one => not floats(one) or section.paragraphs == ()).map(exhibit).join()
}

#text(size: 9pt)[Every number, table and figure here is drawn from the scores of a run with the master seed #article.seed.]

#if article.bibliography != none {
  set text(size: 9pt)
  bibliography(article.bibliography, title: "References")
}
