from wsd_core.induction.hub_groups import merge_whole as merge_whole
