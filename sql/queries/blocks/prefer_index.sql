-- The planner has no statistics on links_by_host. It takes any range for a short one, and would
-- sort all that is left of it for every page.
SELECT set_config('enable_sort', 'off', true), set_config('jit', 'off', true);
