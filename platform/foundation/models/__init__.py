from foundation.models.identity import Image, SiteIdentity
from foundation.models.imports import FilePart, ImportRun, Source
from foundation.models.jobs import Job
from foundation.models.partners import ApiKey, Partner, Scope
from foundation.models.records import Attribute, Offered, OfferedQuerySet, Record
from foundation.models.revisions import Change, Revision

__all__ = [
    "ApiKey",
    "Attribute",
    "Change",
    "FilePart",
    "Image",
    "ImportRun",
    "Job",
    "Offered",
    "OfferedQuerySet",
    "Partner",
    "Record",
    "Revision",
    "Scope",
    "SiteIdentity",
    "Source",
]
