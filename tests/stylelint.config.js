export default {
  extends: 'stylelint-config-recommended',
  // It compares selectors that never match the same element, such as the links of two menus.
  rules: { 'no-descending-specificity': null },
};
