// Lays out the write-up. Its content arrives as data, a list of blocks.
#let data = json(bytes(sys.inputs.data))

#set document(title: data.title)
#set text(size: 10.5pt)
#set page(
  paper: "a4",
  margin: 2.2cm,
  numbering: "1",
  header: context if here().page() > 1 { text(8.5pt, luma(90))[#data.title #h(1fr) #data.student] },
)
#set table(stroke: (_, y) => if y == 0 { (bottom: 0.5pt) }, inset: (x: 6pt, y: 3.5pt))
#show figure: set block(breakable: true)
#show heading: set block(below: 1em)
#show raw.where(block: true): set text(8pt)
// A formula that is too wide for the page is shrunk to fit.
#show math.equation.where(block: true): it => layout(room => {
  let width = measure(it).width
  if width > room.width { scale(room.width / width * 100%, reflow: true, box(width: width, it)) }
  else { align(center, it) }
})

#let picture(file) = block(width: 100%, layout(room => {
  let size = measure(image(file))
  let width = calc.min(size.width, room.width, size.width * (9cm / size.height))
  align(center, image(file, width: width))
}))
// pandoc writes a norm's bars as the relation "parallel", which takes its exponent on top.
#let scope = (picture: picture, parallel: math.class("normal", sym.bar.v.double))
#let markup(block) = eval(block.markup, mode: "markup", scope: scope)
#let panel = block.with(width: 100%, inset: 8pt, radius: 2pt)

#let layouts = (
  title: b => text(17pt, strong(b.text)) + parbreak(),
  page: b => pagebreak(weak: true) + heading(markup(b)),
  subheading: b => heading(level: 2, markup(b)),
  prompt: b => panel(fill: luma(245), text(9pt, markup(b))),
  answer: b => block(width: 100%, markup(b)),
  note: b => block(emph(b.text)),
  code: b => panel(stroke: 0.4pt + luma(190), raw(b.text, block: true, lang: "python")),
  source: b => raw(b.text, block: true),
  figure: b => picture(b.file),
)
#for b in data.blocks { layouts.at(b.kind)(b) }
