"""Make resources/word-kinds.npz: for each language model, whether a word reads as a thing, a person or an occasion.

python packaging/resource_scripts/make_word_kinds.py
"""

import numpy as np
from make_vocabulary import NAMES as THINGS
from sklearn.linear_model import LogisticRegression

from salic_desktop.encoders.registry import BEST, LIGHT
from salic_desktop.library.settings import Settings
from salic_desktop.shipped import WORD_KINDS, resource
from salic_desktop.task import Task

# Common given names. The language model carries them over to names that are not listed.
PEOPLE = """
Aaron, Abdul, Abigail, Adam, Adrian, Agnes, Ahmed, Aiko, Aisha, Alan, Albert, Alejandro, Alessia, Alex, Alice, Amanda,
Amelie, Amir, Amy, Ananya, Anders, Andrea, Andrew, Angela, Anja, Antoine, Antonio, Arjun, Astrid, Barbara, Beatriz,
Ben, Birgit, Björn, Bob, Brian, Bruno, Camille, Carlos, Carmen, Caroline, Catherine, Charlotte, Chiara, Chloe, Chris,
Claire, Clara, Claudia, Connor, Daniel, Dave, David, Deepak, Diego, Dieter, Dmitri, Edward, Elena, Elif, Elizabeth,
Ella, Emily, Emma, Eric, Erik, Eva, Fatima, Felix, Femke, Finn, Fiona, Francesco, Frank, Freya, Gabriel, George,
Giovanni, Giulia, Greta, Hannah, Hans, Harry, Haruto, Hassan, Heike, Helen, Henry, Hiroshi, Hugo, Ian, Ibrahim, Ines,
Ingrid, Isabel, Ivan, Jack, Jakob, James, Jan, Jane, Javier, Jennifer, Jens, Jessica, Jim, João, Joe, Johanna, John,
Jorge, José, Josh, Juan, Julia, Julien, Jürgen, Karen, Karl, Kasia, Kate, Katrin, Kenji, Kevin, Klaus, Kwame, Lars,
Laura, Lea, Lena, Leon, Liam, Linda, Lisa, Lotte, Louis, Luca, Lucía, Lucy, Luis, Lukas, Magda, Manuel, Marco,
Margaret, Maria, Marie, Mark, Marta, Martin, Mary, Mateo, Matthew, Maya, Mehmet, Mei, Mia, Michael, Michelle, Miguel,
Mike, Mohammed, Monika, Nadia, Natalia, Nathan, Nick, Nicole, Niels, Nina, Noah, Olga, Oliver, Olivia, Omar, Oscar,
Pablo, Patrick, Pedro, Peter, Petra, Philip, Pierre, Piotr, Priya, Rachel, Rafael, Rahul, Rebecca, Richard, Robert,
Ruth, Ryan, Sabine, Sam, Sandra, Sanne, Sarah, Sebastian, Sergei, Simon, Sofia, Sophie, Stefan, Steve, Susan, Sven,
Tanja, Thomas, Tim, Tom, Ursula, Valentina, Victor, Wei, William, Wolfgang, Yasmin, Yuki, Yusuf, Zeynep, Zoe, Анна,
Иван, Мария, Сергей, Оля, Миша, Катя, Дима, Γιώργος, Ελένη,
محمد, فاطمة, أحمد, שרה, דוד, 太郎, 花子, 健太, 由美, 小明, 王伟, 李娜,
민준, 서연, Mum, Mom, Dad, Mama, Papa, Grandma, Grandpa, Granny, Oma, Opa, Nonna, Nonno, Abuela, Abuelo, Maman, Mamie,
Бабушка, Дедушка
"""
OCCASIONS = """
holiday, vacation, trip, weekend away, road trip, cruise, honeymoon, summer camp, school trip, conference, festival,
party, birthday, wedding, baptism, funeral, graduation, anniversary, reunion, easter, new year, halloween,
thanksgiving, ramadan, hanukkah, diwali, carnival, first day of school, 50th birthday, summer 2019, italy 2014,
urlaub, geburtstag, hochzeit, weihnachten, ostern, silvester, einschulung, vacances, anniversaire, mariage, noël,
boda, cumpleaños, navidad, vacanze, compleanno, natale, vakantie, verjaardag, kerst, отпуск, свадьба, новый год, 旅行,
誕生日, 正月, 生日, 春节, 여행,
london, paris, berlin, rome, madrid, lisbon, vienna, prague, amsterdam, new york, california,
texas, tokyo, sydney, dubai, istanbul, italy, france, spain, norway, scotland, greece, japan, india, egypt, brazil,
canada, iceland, thailand, kenya, mallorca, crete, tuscany, cornwall, bavaria, provence, lake district, yosemite,
grand canyon, pyrenees, dolomites, toskana, nordsee, harz, sylt, bodensee, kroatien, dänemark, bretagne, andalucía,
москва, крым, 東京, 北京, 제주도
"""
OTHERS = """
people, family, friends, woman, man, girl, boy, kids, teenager, couple, bride, face, smile, model, lady, guy,
self portrait, him, her, work, school, summer, winter, spring, best, good, big, little, todo, print, private, nature,
art, blue, red, black and white, macro, night, sunny, outdoor, hund, katze, kinder, familie, garten, strand, frau,
blume, auto, essen, chien, enfants, plage, femme, fleur, voiture, perro, playa, niños, flor, comida, spiaggia, gatto,
собака, дети, море, цветы, 家族, 犬, 海, 花, 강아지, nikon, instagram
"""


def listed(text: str) -> list[str]:
    return [word.strip().lower() for word in text.split(",")]


if __name__ == "__main__":
    things = [word for word in listed(THINGS) + listed(OTHERS) if word not in listed(OCCASIONS)]
    kinds, tables = [things, listed(PEOPLE), listed(OCCASIONS)], {}
    for encoder in BEST, LIGHT:
        read = encoder.meanings(Settings.load().models(), Task())
        meanings = np.array([read(word) for words in kinds for word in words])
        model = LogisticRegression(C=10).fit(meanings, np.repeat(range(len(kinds)), list(map(len, kinds))))
        # A model is known by the width of its vectors.
        tables[str(meanings.shape[1])] = np.column_stack([model.coef_, model.intercept_]).astype(np.float16)
    with resource(WORD_KINDS).open("wb") as file:
        np.savez_compressed(file, **tables)
