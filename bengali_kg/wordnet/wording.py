"""The relations in plain words."""

_READS = {
    "hypernymy": "is a kind of",
    "hyponymy": "has the kind",
    "troponymy": "has the manner",
    "entailment": "entails",
    "causative": "has the causative",
    "similar": "is similar to",
    "also_see": "is related to",
    "attributes": "has the attribute",
    "modifies_noun": "can describe",
    "modifies_verb": "can modify",
    "ability_verb": "is naturally able to",
    "capability_verb": "can learn to",
    "function_verb": "serves to",
    "related_verb": "goes with the verb",
    "compounding": "is a compound with",
    "conjunction": "is a conjunct verb with",
    "domain_topic": "belongs to the field of",
    "domain_region": "belongs to the region of",
    "exemplifies": "is an example of",
    "meronymy": "has the part",
    "holonymy": "is a part of",
}
for _suffix, _kind in {
    "component_object": "component",
    "member_collection": "member",
    "stuff_object": "material",
    "portion_mass": "portion",
    "place_area": "place",
    "position_area": "position",
    "feature_activity": "feature",
    "phase_state": "phase",
    "resource_process": "resource",
}.items():
    _READS |= {f"mero_{_suffix}": f"has the {_kind}", f"holo_{_suffix}": f"is a {_kind} of"}


def reads(relation: str) -> str:
    """What makes a sentence, between the head and the tail.

    >>> reads("hypernymy")
    'is a kind of'
    """
    return _READS.get(relation, f"has the relation {relation} to")
