-- The owners who subscribe to events of kind $1; with $2, only the admins among them.
SELECT ARRAY(SELECT DISTINCT owner_id::text
               FROM subscriptions
               JOIN owners ON owners.id = owner_id
              WHERE $1::text = ANY (events) AND stopped IS NULL
                AND (admin OR NOT $2::boolean)) AS owner_ids;
