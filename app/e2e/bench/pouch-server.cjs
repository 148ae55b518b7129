// The peer's server: express-pouchdb on LevelDB in the given folder, and a page that loads PouchDB.
'use strict';

const express = require('express');
const expressPouchDb = require('express-pouchdb');
const PouchDB = require('pouchdb');

const app = express();
app.get('/', (_, response) => response.send('<script src="/pouchdb.js"></script>'));
app.get('/pouchdb.js', (_, response) => response.sendFile(require.resolve('pouchdb/dist/pouchdb.min.js')));
app.use('/db', expressPouchDb(PouchDB.defaults({ prefix: `${process.argv[2]}/` }), { mode: 'minimumForPouchDB' }));
const server = app.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
