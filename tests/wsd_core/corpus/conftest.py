import pytest


@pytest.fixture
def write(tmp_path):
    """write(name, content) saves text as UTF-8, or bytes as they are, under tmp_path."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def senseval():
    """senseval({word: {id: tag or None}}) is a small lexical-sample file."""

    def markup(words):
        lines = ['<corpus lang="english">']
        for word, tags in words.items():
            lines.append(f'<lexelt item="{word}">')
            for name, tag in tags.items():
                lines.append(f'<instance id="{name}">')
                lines += [f'<answer instance="{name}" senseid="{tag}"/>'] * (tag is not None)
                lines += [
                    "<context>",
                    f"The <head>{word.split('.')[0]}</head> of {name} .",
                    "</context>",
                    "</instance>",
                ]
            lines.append("</lexelt>")
        return "\n".join([*lines, "</corpus>\n"])

    return markup
