from io import BytesIO

from PIL import Image
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from agents.knowledge.readers.powerpoint import read_powerpoint
from tests.readers.office_files import lines, saved

SIZE = Cm(5), Cm(1)


def add_slide(deck, title):
    slide = deck.slides.add_slide(deck.slide_layouts.get_by_name("Title Only"))
    slide.shapes.title.text = title
    return slide


def test_a_slide_is_read_downwards_then_its_notes_and_hidden_slides_keep_their_number():
    deck = Presentation()
    add_slide(deck, "Draft prices").element.set("show", "0")
    slide = add_slide(deck, "Prices")
    slide.shapes.add_group_shape().shapes.add_textbox(0, Cm(9), *SIZE).text = "Lower"
    slide.shapes.add_textbox(0, Cm(3), *SIZE).text = "Upper"
    hidden = slide.shapes.add_textbox(0, 0, *SIZE)
    hidden.text = "Cost"
    hidden.element.nvSpPr.cNvPr.set("hidden", "1")
    slide.notes_slide.notes_text_frame.text = "Before tax."
    [section] = read_powerpoint(saved(deck)).sections
    assert (section.headings, section.page) == (("Prices",), 2)
    assert section.text == "Upper\nLower\nBefore tax."


def test_tables_and_charts():
    deck = Presentation()
    shapes = add_slide(deck, "Plans").shapes
    table = shapes.add_table(3, 2, 0, Cm(3), *SIZE).table
    for cell, text in zip(table.iter_cells(), ["Plan", "Fee", "Team", "9", "", "8"], strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    data = CategoryChartData()
    data.categories = ["East", "West"]
    data.add_series("Seats", [10, 20])
    shapes.add_chart(XL_CHART_TYPE.PIE, 0, Cm(9), *SIZE, data)
    assert lines(read_powerpoint(saved(deck)))[2:] == [
        "| Team | 9 |",
        "| Team | 8 |",
        "- Seats: East 10, West 20",
    ]


def test_a_slide_of_only_pictures_is_reported():
    deck = Presentation()
    Image.new("1", (1, 1)).save(picture := BytesIO(), "PNG")
    add_slide(deck, "").shapes.add_picture(picture, 0, 0)
    document = read_powerpoint(saved(deck))
    assert not document.sections
    assert "Slide 1 has only pictures" in document.warnings[0]
