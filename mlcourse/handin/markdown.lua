-- Turns Markdown into Typst markup. Reads a JSON list of {text, formulas, pictures} from
-- standard input and writes a list of strings. What a student typed never becomes Typst code.

local FORMULA = "\u{E000}(%d+)\u{E001}"

local function quoted(text)
  return '"' .. text:gsub('[\\"]', "\\%0"):gsub("\n", "\\n") .. '"'
end

local function typst(text)
  return pandoc.RawInline("typst", text)
end

-- Without the semicolon, Typst would read "**a**.b()" as a method call.
local function closed(element)
  return { element, typst(";") }
end

local function formula(found)
  local kind = found.display and "DisplayMath" or "InlineMath"
  local alone = pandoc.Pandoc({ pandoc.Plain({ pandoc.Math(kind, found.tex) }) })
  local markup = pandoc.write(alone, "typst", { wrap_text = "none" })
  -- pandoc puts a \phantom's content where a string would be read as code.
  if markup:sub(1, 1) ~= "$" or (markup:find("#hide[", 1, true) and markup:find('"')) then
    return typst("#raw(" .. quoted(found.source) .. ");")
  end
  return typst(markup)
end

local function convert(job)
  local function restored(text)
    return (text:gsub(FORMULA, function(n) return job.formulas[tonumber(n)].source end))
  end
  local function html(element)
    local text = restored(element.text):gsub("<!%-%-.-%-%->", "")
    if text:match("^<[bB][rR]%s*/?>%s*$") then return { pandoc.LineBreak() } end
    return pandoc.Inlines(text)
  end
  local document = pandoc.read(job.text .. "\n\n", "commonmark+pipe_tables+strikeout"):walk({
    RawInline = html,
    RawBlock = function(block) return pandoc.Para(html(block)) end,
  })
  return pandoc.write(document:walk({
    Str = function(word)
      local parts, from = pandoc.Inlines({}), 1
      for start, n, stop in word.text:gmatch("()" .. FORMULA .. "()") do
        parts:extend({ pandoc.Str(word.text:sub(from, start - 1)), formula(job.formulas[tonumber(n)]) })
        from = stop
      end
      return parts .. { pandoc.Str(word.text:sub(from)) }
    end,
    Code = function(code) return typst("#raw(" .. quoted(restored(code.text)) .. ");") end,
    CodeBlock = function(code)
      return pandoc.RawBlock("typst", "#raw(block: true, " .. quoted(restored(code.text)) .. ")")
    end,
    Header = function(header) return pandoc.Para({ pandoc.Strong(header.content) }) end,
    HorizontalRule = function() return pandoc.RawBlock("typst", "#line(length: 100%)") end,
    Strong = closed,
    Emph = closed,
    Strikeout = closed,
    Link = function(link)
      return link.target:match("^https?://") and closed(link) or link.content
    end,
    Image = function(image)
      local file = job.pictures[image.src]
      if file then return typst("#picture(" .. quoted(file) .. ");") end
      return pandoc.Str("[picture not included: " .. restored(image.src):sub(1, 200) .. "]")
    end,
  }), "typst", { wrap_text = "none" })
end

local converted = pandoc.List(pandoc.json.decode(io.read("a"), false)):map(convert)
io.write(pandoc.json.encode(converted))
