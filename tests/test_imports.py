import grimp
import networkx as nx

ACYCLIC = ("ai", "campaigns", "solo")


def test_no_module_is_in_an_import_cycle():
    """Imports for type checking count, as do those inside functions and through an __init__."""
    graph = grimp.build_graph(*ACYCLIC, exclude_type_checking_imports=False, cache_dir=None)
    imports = nx.DiGraph({m: graph.find_modules_directly_imported_by(m) for m in graph.modules})
    assert imports.has_edge("campaigns.rules", "campaigns.engine"), "a type-only import is missed"
    assert [sorted(c) for c in nx.strongly_connected_components(imports) if len(c) > 1] == []
