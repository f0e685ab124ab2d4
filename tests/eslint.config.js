import js from '@eslint/js';
import globals from 'globals';

// Run from the top of the project: eslint -c tests/eslint.config.js
export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  { files: ['tests/**/*.js'], languageOptions: { globals: globals.node } },
  // Browser tests hold functions that run in the page.
  {
    files: ['www/**/*.js', 'tests/browser/**/*.js'],
    languageOptions: { globals: globals.browser },
  },
];
