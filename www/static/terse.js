// Comforts only: every page works without this file.
'use strict';

// Some browsers still report names that newer time zone databases leave out.
const RENAMED_ZONES = {
  'America/Buenos_Aires': 'America/Argentina/Buenos_Aires',
  'America/Godthab': 'America/Nuuk',
  'America/Indianapolis': 'America/Indiana/Indianapolis',
  'Asia/Calcutta': 'Asia/Kolkata',
  'Asia/Katmandu': 'Asia/Kathmandu',
  'Asia/Rangoon': 'Asia/Yangon',
  'Asia/Saigon': 'Asia/Ho_Chi_Minh',
  'Europe/Kiev': 'Europe/Kyiv',
};
const currentName = (zone) => RENAMED_ZONES[zone] ?? zone;
const all = (selector) => document.querySelectorAll(selector);

function useOwnZone() {
  const zone = currentName(Intl.DateTimeFormat().resolvedOptions().timeZone);
  const path = document.body.dataset.base || '/';
  const secure = location.protocol === 'https:' ? '; Secure' : '';
  document.cookie = `terse_zone=${zone}; Path=${path}; Max-Age=31536000; SameSite=Lax${secure}`;
  for (const input of all('input[data-own-zone]')) input.defaultValue = zone;
  for (const list of all('#zones')) {
    const zones = Intl.supportedValuesOf?.('timeZone').map(currentName).sort();
    if (zones) list.replaceChildren(...['UTC', ...zones].map((name) => new Option('', name)));
  }
}

function showLocalTimes() {
  for (const time of all('time[datetime]')) {
    const moment = new Date(time.dateTime);
    const timeStyle = time.classList.contains('day') ? undefined : 'short';
    time.textContent = moment.toLocaleString('en-GB', { dateStyle: 'medium', timeStyle });
    time.title = moment.toLocaleString('en-GB', { dateStyle: 'full', timeStyle: 'long' });
  }
}

function nameCountries() {
  const names = new Intl.DisplayNames('en', { type: 'region' });
  for (const country of all('.country')) {
    if (/^[A-Z]{2}$/.test(country.textContent)) country.textContent = names.of(country.textContent);
  }
}

async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Plain http has no clipboard API.
  const fill = (event) => {
    event.clipboardData.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill, { once: true });
  if (!document.execCommand('copy')) throw new Error('copying is not allowed');
}

function offerCopying() {
  for (const button of all('button[data-copy]')) {
    const label = button.textContent;
    button.hidden = false;
    button.setAttribute('aria-live', 'polite');
    button.addEventListener('click', async () => {
      button.textContent = await copy(button.dataset.copy).then(
        () => 'Copied',
        () => 'Not copied',
      );
      setTimeout(() => (button.textContent = label), 2000);
    });
  }
}

// A second click would drop the first reply, and with it a new owner's key.
function sendOnce() {
  for (const form of all('form[data-once]')) {
    let sentAt = -Infinity;
    form.addEventListener('submit', (event) => {
      if (event.timeStamp - sentAt < 3000) event.preventDefault();
      else sentAt = event.timeStamp;
    });
    addEventListener('pageshow', () => (sentAt = -Infinity));
  }
}

function keepBookmarkletsForDragging() {
  for (const link of all('.bookmarklet')) {
    link.addEventListener('click', (event) => event.preventDefault());
  }
}

useOwnZone();
showLocalTimes();
nameCountries();
offerCopying();
sendOnce();
keepBookmarkletsForDragging();
