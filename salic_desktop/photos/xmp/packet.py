"""An XMP packet as a set of named properties."""

import copy
import hashlib
import re
from collections.abc import Collection, Iterable, Iterator

from lxml import etree

from salic_desktop.errors import SalicError
from salic_desktop.facts import Cause

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "pdf": "http://ns.adobe.com/pdf/1.3/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "acdsee": "http://ns.acdsee.com/iptc/1.0/",
    "mediapro": "http://ns.iview-multimedia.com/mediapro/1.0/",
    "expressionmedia": "http://ns.microsoft.com/expressionmedia/1.0/",
    "Iptc4xmpCore": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
    "stArea": "http://ns.adobe.com/xmp/sType/Area#",
    "salic": "urn:salic-desktop:xmp/1.0/",
}
PREFIXES = {uri: prefix for prefix, uri in NAMESPACES.items()}
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def named(name: str) -> str:
    """From “dc:subject” to the name that lxml uses."""
    prefix, _, local = name.partition(":")
    return f"{{{NAMESPACES[prefix]}}}{local}"


RDF, DESCRIPTION, ITEM = map(named, ("rdf:RDF", "rdf:Description", "rdf:li"))
OF_RDF = named("rdf:")
TOOLKIT = "{adobe:ns:meta/}xmptk"
FRACTION = re.compile(r"(-?\d{1,18})/([1-9]\d{0,18})")
ANGLE = re.compile(r"(\d{1,3}),(\d{1,2}(?:\.\d+)?)(?:,(\d{1,2}(?:\.\d+)?))?([NSEW])")
MOMENT = re.compile(r"(\d{4})[:-](\d\d)[:-](\d\d)[T ](\d\d:\d\d)(:\d\d)?(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?")
EMPTY = f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{NAMESPACES["rdf"]}"/></x:xmpmeta>'.encode()


def values_within(element: etree._Element, name: str) -> Iterator[str]:
    """Those of a field of a structure, however deep it lies."""
    for node in element.iter("{*}*"):
        if text := node.text if node.tag == name else node.get(name):
            yield text


def _is_property(name: object) -> bool:
    return isinstance(name, str) and name.startswith("{") and not name.startswith(OF_RDF) and name != LANGUAGE


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(sorted(texts)).encode()).hexdigest()[:12]


def _canonical(text: str) -> str:
    """darktable writes positions, heights and times back in its own way."""
    if found := FRACTION.fullmatch(text):
        return f"{int(found[1]) / int(found[2]):.4g}"
    if found := ANGLE.fullmatch(text):
        return f"{int(found[1]) + float(found[2]) / 60 + float(found[3] or 0) / 3600:.4f}{found[4]}"
    if found := MOMENT.fullmatch(text):
        return f"{found[1]}-{found[2]}-{found[3]}T{found[4]}{found[5] or ':00'}"
    return text


class Packet:
    def __init__(self, content: bytes = EMPTY) -> None:
        """libxml2 itself refuses nesting deeper than 256."""
        parser = etree.XMLParser(resolve_entities=False, no_network=True, strip_cdata=False)
        try:
            root = etree.fromstring(
                content.removesuffix(b"\0") if content.startswith((b"<?", b"<x")) else content, parser
            )
        except etree.XMLSyntaxError as error:
            raise SalicError(Cause.NOT_XML(reason=error.msg)) from error
        if root.getroottree().docinfo.doctype:
            raise SalicError(Cause.HAS_DOCTYPE())
        if (rdf := next(root.iter(RDF), None)) is None:
            raise SalicError(Cause.NO_XMP())
        self._rdf = rdf

    def __bytes__(self) -> bytes:
        """Indented, since darktable finds nothing in a Lightroom sidecar that is not."""
        etree.indent(tree := self._rdf.getroottree(), " ")
        return bytes(etree.tostring(tree, encoding="utf-8")) + b"\n"

    def __contains__(self, name: str) -> bool:
        return any(name in one.attrib or one.find(name) is not None for one in self._descriptions)

    @property
    def _descriptions(self) -> list[etree._Element]:
        return list(self._rdf.iterchildren("{*}*"))

    @property
    def names(self) -> list[str]:
        found = (name for one in self._descriptions for name in (*one.attrib, *(field.tag for field in one)))
        return list(dict.fromkeys(filter(_is_property, found)))

    @property
    def toolkit(self) -> str:
        """The program that saved it last."""
        return str(self._rdf.getroottree().getroot().get(TOOLKIT, ""))

    @toolkit.setter
    def toolkit(self, name: str) -> None:
        self._rdf.getroottree().getroot().set(TOOLKIT, name)

    def lists(self, names: Collection[str]) -> dict[str, list[str]]:
        """The text of each of those simple properties that it has, or of each item of such a list."""
        found: dict[str, list[str]] = {}
        for description in self._descriptions:
            texts = [(name, text) for name, text in description.items() if name in names]
            for field in (field for field in description if field.tag in names):
                items = [item for container in field for item in container if item.tag == ITEM]
                texts += [(field.tag, item.text) for item in items or [field]]
            for name, text in texts:
                if text and text.strip():
                    found.setdefault(name, []).append(text)
        return found

    def values(self, name: str) -> list[str]:
        return self.lists([name]).get(name, [])

    def first(self, name: str) -> str:
        return next(iter(self.values(name)), "").strip()

    def nested(self, name: str) -> Iterator[str]:
        return values_within(self._rdf, name)

    def elements(self, name: str) -> Iterator[etree._Element]:
        return self._rdf.iter(name)

    def _field(self, name: str) -> etree._Element | None:
        """The property as an element, although it may be written as an attribute."""
        for description in self._descriptions:
            if (text := description.get(name)) is not None:
                uri = etree.QName(name).namespace
                field = etree.Element(name, nsmap={key: uri for key, one in description.nsmap.items() if one == uri})
                field.text = text
                return field
            for field in description.iterfind(name):
                return field
        return None

    def texts(self, name: str) -> list[str]:
        field = self._field(name)
        nodes = [] if field is None else list(field.iter("{*}*"))
        texts = [(node.text or "").strip() for node in nodes]
        texts += [text for node in nodes for key, text in node.attrib.items() if _is_property(key)]
        return sorted(filter(None, texts))

    def digest(self, name: str) -> str:
        """Of the property's values alone, which another program keeps however it lays them out or spells a number."""
        return _digest(map(_canonical, self.texts(name)))

    def has_digest(self, name: str, digest: str) -> bool:
        """Sidecars from library format 3 have digests of the values as they were spelt."""
        return digest in (self.digest(name), _digest(self.texts(name)))

    def count_structures(self, name: str) -> int:
        """The most that any one list within the property has."""
        field = self._field(name)
        items = () if field is None else field.iter(ITEM)
        lists = [item.getparent() for item in items if len(item) or any(map(_is_property, item.attrib))]
        return max(map(len, lists), default=0)

    def remove(self, name: str) -> None:
        for description in self._descriptions:
            description.attrib.pop(name, None)
            for field in description.findall(name):
                description.remove(field)

    def _new_field(self, name: str) -> etree._Element:
        uri = etree.QName(name).namespace
        field = etree.Element(name, nsmap={PREFIXES[uri]: uri})
        self._put(field)
        return field

    def _put(self, field: etree._Element) -> None:
        self.remove(field.tag)
        if (description := self._rdf.find(DESCRIPTION)) is None:
            description = etree.SubElement(self._rdf, DESCRIPTION, {named("rdf:about"): ""})
        description.append(field)

    def copy_from(self, source: "Packet", name: str) -> None:
        if (field := source._field(name)) is not None:
            self._put(copy.deepcopy(field))

    def set_text(self, name: str, text: str) -> None:
        self._new_field(name).text = text

    def set_list(self, name: str, texts: Iterable[str], kind: str = "Bag") -> None:
        """An empty list removes the property. Items that stay are left as they are written."""
        texts = list(dict.fromkeys(texts))
        if not texts:
            self.remove(name)
        elif texts != self.values(name):
            containers = self._rdf.findall(f"*/{name}/{OF_RDF}*")
            is_sole = len(containers) == 1 and not any(name in one.attrib for one in self._descriptions)
            container = containers[0] if is_sole else etree.SubElement(self._new_field(name), named(f"rdf:{kind}"))
            for item in [item for item in container.iterfind(ITEM) if not len(item) and item.text not in texts]:
                container.remove(item)
            present = {item.text for item in container}
            for text in (text for text in texts if text not in present):
                etree.SubElement(container, ITEM, {LANGUAGE: "x-default"} if kind == "Alt" else {}).text = text
