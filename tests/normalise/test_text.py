import html

import pytest

from jobextract.normalise import clean_line, html_to_text
from jobextract.normalise.text import text_and_html

AD = (
    '<h2 class="x">Duties</h2><ul><li><p>Mix &amp; bake</p></li>\n<li>Keep waste &lt;3%</li></ul><p>Early<br>starts</p>'
)


@pytest.mark.parametrize("markup", [AD, html.escape(AD), html.escape(html.escape(AD))])
def test_html_reads_the_same_however_often_it_was_escaped(markup):
    assert html_to_text(markup) == "Duties\n\n- Mix & bake\n- Keep waste <3%\n\nEarly\nstarts"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<b>Java</b><i>Script</i> <span>daily</span>", "JavaScript daily"),
        ("<div>One</div><div>Two</div><section>Three</section>", "One\nTwo\n\nThree"),
        ("<table><tr><td>Pay</td><td>good</td></tr><tr><td>Van</td></tr></table>", "Pay good\nVan"),
        ("<P>Wrapped\n   line</P><P>&nbsp;</P><P>Next<o:p></o:p></P>", "Wrapped line\n\nNext"),
        ("<p>• Tea</p><p>·&nbsp;&nbsp;Cake</p>", "- Tea\n- Cake"),
        ("<ul><li>• Tea<ul><li>Green</li></ul></li><li></li><li>Cake</li></ul>", "- Tea\n- Green\n- Cake"),
        ("<b>Role</b>\nBake bread\n\nSell it", "Role\nBake bread\n\nSell it"),
        ("<script>let a</script><style>p{}</style><!-- note --><p>Text</p>", "Text"),
        ("<![CDATA[<p>Text</p>]]>", "Text"),
        ("<p>Know your &lt;div&gt; well</p>", "Know your <div> well"),
        ("<p>R&amp;amp;D&amp;nbsp;team</p>", "R&D team"),
        ("<pre>One\nTwo</pre><p>Three</p>", "One\nTwo\n\nThree"),
        ("Loads <5 t and >2 t, AT&T, a?b=1&copy=2", "Loads <5 t and >2 t, AT&T, a?b=1&copy=2"),
        ("### **Tasks**\n\n* Plan\n\n* Build\\-test C\\+\\+", "Tasks\n\n- Plan\n- Build-test C++"),
        ("Team\n----\nSee [our site](https://example.com/a_(b)) *today*", "Team\n\nSee our site today"),
        ("**Tasks**You plan **and****then** build", "Tasks\nYou plan and then build"),
        ("Mitarbeiter*innen und Kolleg*innen, snake_case_name, 2 * 3 * 4", None),
        ("C# and F#\n#hiring", None),
        ("One\\nTwo caf\\u00e9", "One\nTwo café"),
        ("One_x000D_\nTwo\r\n\r\n\r\nThree", "One\nTwo\n\nThree"),
        ("Weâ€™re in MÃ¡laga\nand Kraków", "We’re in Málaga\nand Kraków"),
        ("<p>f&Atilde;&frac14;r</p>", "für"),
        ("Ty\u200bpo\u00adfree e\u0301\x00\ud83d", "Typofree é"),
        (
            "Join our team.You will bake.Then rest. ASP.Net helps",
            "Join our team.\nYou will bake.\nThen rest. ASP.Net helps",
        ),
        ("Perks: • Tea • Cake • Bike", "Perks:\n- Tea\n- Cake\n- Bike"),
        ("XÃ TÂN AN, « été »", None),
    ],
)
def test_text(markup, text):
    assert html_to_text(markup) == (text or markup)


def test_html_for_display_keeps_only_structure_and_web_links():
    markup = (
        '<p onclick="x()" style="a:b">Hi<img src=x onerror=x()><a href="javascript:x()">a</a>'
        '<a href="mailto:jobs@example.com">b</a><a href="https://example.com/">c</a></p><iframe src=x></iframe>'
    )
    rel = 'rel="nofollow noopener noreferrer"'
    assert (
        text_and_html(markup)[1] == f'<p>Hi<a {rel}>a</a><a {rel}>b</a><a href="https://example.com/" {rel}>c</a></p>'
    )


def test_a_very_long_text_loses_nothing():
    assert html_to_text("<p>One <b>two</b></p>" * 3000).split() == ["One", "two"] * 3000


def test_a_line():
    assert clean_line("\x1b[1;32mBaker\x1b[0m [32 hours]") == "Baker [32 hours]"
    assert clean_line(" Caf&#233; &lt;b&gt;Lead&lt;/b&gt;\n(Nights)\xa0") == "Café Lead (Nights)"
