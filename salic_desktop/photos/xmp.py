"""Reading keywords from an XMP packet, and adding one without disturbing the rest."""

from collections.abc import Iterator

from lxml import etree

from salic_desktop.errors import SalicError
from salic_desktop.photos.tags import CAPTION, Tag

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
NAMESPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
}
SUBJECT, DESCRIPTION = (f"{{{NAMESPACES['dc']}}}{name}" for name in ("subject", "description"))
HIERARCHY = f"{{{NAMESPACES['lr']}}}hierarchicalSubject"
TAGS_LIST = f"{{{NAMESPACES['digiKam']}}}TagsList"
WINDOWS_LISTS = [f"{{http://ns.microsoft.com/photo/1.0{end}}}LastKeywordXMP" for end in ("", "/")]
EMPTY_PACKET = f'<x:xmpmeta xmlns:x="adobe:ns:meta/">\n <rdf:RDF xmlns:rdf="{RDF}">\n </rdf:RDF>\n</x:xmpmeta>'.encode()


def parse(packet: bytes) -> etree._Element:
    """The packet's rdf:RDF element. libxml2 itself refuses nesting deeper than 256."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, strip_cdata=False)
    try:
        root = etree.fromstring(packet.removesuffix(b"\0") if packet.startswith(b"<?x") else packet, parser)
    except etree.XMLSyntaxError as error:
        raise SalicError(f"it is not valid XML ({error.msg})") from error
    if root.getroottree().docinfo.doctype:
        raise SalicError("it declares a document type or entities, which XMP does not allow")
    for rdf in root.iter(f"{{{RDF}}}RDF"):
        return rdf
    raise SalicError("it holds no XMP")


def read_tags(packet: bytes, source: str) -> list[Tag]:
    return tags_in(parse(packet), source)


def tags_in(rdf: etree._Element, source: str) -> list[Tag]:
    flat = list(values(rdf, SUBJECT))
    slashed = [value for name in (TAGS_LIST, *WINDOWS_LISTS) for value in values(rdf, name)]
    barred = list(values(rdf, HIERARCHY))
    # "AC/DC" is one keyword when another list spells it whole.
    spelt_whole = {*flat, *(path.replace("|", "/") for path in barred)}
    paths = [value.replace("/", "|") for value in slashed if value not in spelt_whole]
    captions = [Tag(text, CAPTION) for text in values(rdf, DESCRIPTION)]
    return [Tag(text, source) for text in (*flat, *barred, *paths)] + captions


def values(rdf: etree._Element, name: str) -> Iterator[str]:
    for description in rdf:
        if value := description.get(name):
            yield value
        for field in description.iterfind(name):
            for item in field.findall(f"*/{{{RDF}}}li") or [field]:
                if item.text and item.text.strip():
                    yield item.text


def with_tag(packet: bytes | None, tag: str, wanted: bool, existing: list[str]) -> bytes | None:
    """The packet with the hierarchical `tag` added or removed, or None if it needs no change.

    Each tool reads one list and then ignores the others and the embedded keywords, so all three
    lists are written, and one that is new starts with the photo's `existing` keywords.
    """
    rdf = parse(packet if packet is not None else EMPTY_PACKET)
    leaves = {path.rpartition("|")[2] for path in existing if "|" in path}
    paths = [path for path in existing if path not in leaves]
    lists = {
        SUBJECT: (tag.rpartition("|")[2], [path for path in existing if "|" not in path]),
        HIERARCHY: (tag, paths),
        TAGS_LIST: (tag.replace("|", "/"), [path.replace("|", "/") for path in paths]),
    }
    changed = False
    for name, (entry, first_entries) in lists.items():
        present = list(values(rdf, name))
        if (entry in present) == wanted:
            continue
        changed, container = True, _container(rdf, name)
        if wanted:
            for text in [entry] if present else [*first_entries, entry]:
                etree.SubElement(container, f"{{{RDF}}}li").text = text
        else:
            for item in [item for item in container if item.text == entry]:
                container.remove(item)
    return bytes(etree.tostring(rdf.getroottree(), encoding="utf-8")) + b"\n" if changed else None


def _container(rdf: etree._Element, name: str) -> etree._Element:
    """The property's rdf:Bag or rdf:Seq, made if the property is absent or is a bare value."""
    for container in rdf.iterfind(f"*/{name}/{{{RDF}}}*"):
        return container
    bare = list(values(rdf, name))
    for description in rdf:
        if description.get(name) is not None:
            del description.attrib[name]
        for field in description.findall(name):
            description.remove(field)
    description = rdf.find(f"{{{RDF}}}Description")
    if description is None:
        description = etree.SubElement(rdf, f"{{{RDF}}}Description", {f"{{{RDF}}}about": ""})
    namespace = {prefix: uri for prefix, uri in NAMESPACES.items() if uri == etree.QName(name).namespace}
    field = etree.SubElement(description, name, nsmap=namespace)
    field.tail = "\n"
    container = etree.SubElement(field, f"{{{RDF}}}{'Seq' if name == TAGS_LIST else 'Bag'}")
    for text in bare:
        etree.SubElement(container, f"{{{RDF}}}li").text = text
    return container
