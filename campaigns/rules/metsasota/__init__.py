"""Metsäsota '44: a base is a section, and a leader's points move it."""

from campaigns.engine import read_tables
from campaigns.rules.metsasota import tactics as tactics
from campaigns.rules.metsasota.rules import Metsasota


def load() -> Metsasota:
    return Metsasota(read_tables(__name__))
